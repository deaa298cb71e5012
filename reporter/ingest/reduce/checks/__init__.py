"""Checks on the rows, each with the message for an input that fails it."""
