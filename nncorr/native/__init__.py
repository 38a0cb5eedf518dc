"""What the Numba kernels are built from."""
