"""nncorr."""
