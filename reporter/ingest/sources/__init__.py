"""Step 1: paths and frames become tables. `tables.py` is the way in."""
