"""From raw text to labelled sentences."""
