"""The word lists that the default recipe reads as evidence."""
