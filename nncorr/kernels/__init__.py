"""The Numba kernels, and what they are built from."""
