"""Stage 1: files and frames become tallies. The last stage that sees an answer.

`read.py` runs three steps, each of which returns new frozen values: `sources`, `schema`, `reduce`.
"""
