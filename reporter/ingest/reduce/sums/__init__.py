"""SQL that sums the answers into tallies, and fetches those from the engine.

The steps, in order:

per_answer.py   works out each answer's error, steps and buckets
aggregate.py    groups and sums them, inside the engine
fetch.py        numbers the settings, and fetches the table of each grain
merge.py        makes one such table from the finer sums

exact.py keeps sums independent of the order of the rows, and selections.py tests an answer against
a criterion. scales.py and worst_queries.py use the fetched sums.
"""
