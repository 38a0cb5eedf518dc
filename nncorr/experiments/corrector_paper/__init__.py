"""The first paper: correctors over general segmenters."""
