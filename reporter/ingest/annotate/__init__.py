"""Reads a release without its truth, and copies it with a note beside each count."""
