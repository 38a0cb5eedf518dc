"""From a user's inputs to examples, and from examples to batches."""
