"""Models that read video."""
