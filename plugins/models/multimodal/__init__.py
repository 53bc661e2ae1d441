"""Models that fuse text with speech or other features."""
