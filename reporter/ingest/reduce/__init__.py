"""Step 3: SQL checks, joins and sums the rows into tallies.

`reduce_table.py` is the way in. It takes each table of a release through one of these:

answers.py        for true and noisy answers; first_pass.py reads them for the first time
error_tables.py   for errors that were computed already

`assemble.py` is the way out: it makes one `Tallies` of what all the tables gave.

results.py        what a table gives
settings.py       turns the engine's settings into keys, and checks them
provenance.py     writes down how the inputs were read

The folders hold the SQL:

rows/      brings any layout to the same typed columns
checks/    refuses faulty and repeated rows, and finds mixed settings
join/      joins a release to its truth
sums/      sums the answers, and fetches the tables of tallies
derived/   makes further answers from the counts: measures, totals, shares and rankings
"""
