"""Step 3: SQL checks, joins and sums the rows into tallies. `assemble.py` is the way in."""
