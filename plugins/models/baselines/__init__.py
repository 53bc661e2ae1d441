"""Floors, and classical estimators over a table of features."""
