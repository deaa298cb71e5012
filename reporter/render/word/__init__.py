"""Writes a page's HTML as a Word document. It adds no content.

`css` reads the page as boxes, `flow` flattens those into blocks, and `document` writes the blocks.
"""
