"""Sentences, numbers, lists and dates as a reader sees them. Babel knows the conventions."""
