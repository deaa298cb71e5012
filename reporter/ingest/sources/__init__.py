"""Step 1 of ingest: opens paths and frames as tables. `tables.py` is the way in."""
