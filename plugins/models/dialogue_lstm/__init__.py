"""Context in a dialogue: Verkholyak 2021, chapter 5."""
