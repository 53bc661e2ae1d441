"""What stored predictions can and cannot tell apart. Nothing here draws a random number."""
