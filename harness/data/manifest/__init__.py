"""The user's own corpus: a table with a row for each sample, made into an ordinary task."""
