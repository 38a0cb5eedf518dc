"""Finding a domain's own words in its raw text."""
