"""The one training loop for torch networks, and the recipes that drive it."""
