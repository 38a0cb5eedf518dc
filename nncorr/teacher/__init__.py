"""A pretrained encoder that labels raw text for nncorr's own network to learn from."""
