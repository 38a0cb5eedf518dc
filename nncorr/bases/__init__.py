"""Adapters for the segmenters that nncorr corrects."""
