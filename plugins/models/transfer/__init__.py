"""A pretrained encoder or a fixed feature set under a simple head, for several kinds of input."""
