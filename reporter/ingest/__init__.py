"""Stage 1: turns files and frames into tallies. No later stage sees an answer.

`read.py` runs three steps, each of which returns new frozen values: `sources` opens the tables,
`schema` gives their columns roles, and `reduce` checks the rows and adds them up.
"""
