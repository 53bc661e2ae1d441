"""Two corpora as one task, which trains on the first and tests on the second."""
