"""Exporting folds as a table, and importing predictions that were made elsewhere."""
