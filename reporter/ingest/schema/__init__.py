"""Step 2: each table gets a map of what its columns mean. `groups.py` is the way in."""
