"""The model file, the Numba kernel and the segmenter. Never imports TensorFlow."""
