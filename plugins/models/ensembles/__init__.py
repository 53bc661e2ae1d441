"""Models that are made of other registered models."""
