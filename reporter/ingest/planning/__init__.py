"""Decides what each column of a table means, before any row is reduced."""
