"""Keras layers, and the one model that every neural recipe builds from them."""
