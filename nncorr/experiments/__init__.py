"""The two papers' experiments: their tables and figures, beside the published ones."""
