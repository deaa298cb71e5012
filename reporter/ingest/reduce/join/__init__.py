"""SQL that joins a release to its true counts. `match.py` is where it starts.

match.py          checks both sides, and sets up the join
joined_rows.py    the join itself, as a query
runs.py           lists the runs of both sides, and checks that the truth covers the release's
finer_truth.py    adds up, or refuses, a truth that has finer groups than the release

Once the joined rows are summed:

respell.py        writes unmatched keys as the truth does, in the ways that spellings.py lists
unmatched.py      refuses an input whose keys still do not match, or gives a hint
split_budgets.py  leaves out the settings that only the join made up
"""
