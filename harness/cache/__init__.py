"""What is computed once and kept on disk: features, and notes about files."""
