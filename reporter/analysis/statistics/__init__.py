"""Arithmetic and tests that the figures and the findings share."""
