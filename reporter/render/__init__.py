"""Fills the templates with a report's views, draws the charts and writes the files."""
