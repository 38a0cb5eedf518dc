"""Reading and writing files: lines of text, atomic writes and HTML templates."""
