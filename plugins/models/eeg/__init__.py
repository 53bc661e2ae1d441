"""Models that read EEG."""
