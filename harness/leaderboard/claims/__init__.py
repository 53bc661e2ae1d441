"""Whether the published rows bear out what papers claim."""
