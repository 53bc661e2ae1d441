"""`bench report paper`: a table, plots, methods and references from stored runs."""
