"""Reading and writing files, and the named corpora."""
