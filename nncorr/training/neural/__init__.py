"""Training the neural recipes."""
