"""Exporting a model for TF Serving."""
