"""From boundaries to what users get: lists of strings, lines of text and JSON."""
