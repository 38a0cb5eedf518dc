"""The second paper: the GRU segmenter against the LSTM."""
