"""Fitting and exporting models. TensorFlow is imported only where a network is built."""
