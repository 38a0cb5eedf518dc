"""The commands. Each parses its options, calls the library and prints. Heavy imports wait until one runs."""
