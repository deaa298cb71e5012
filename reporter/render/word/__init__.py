"""Writes a page's HTML as a Word document. It has no content of its own."""
