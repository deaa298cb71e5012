"""Answers that are worked out from a table's rows: measures, totals, shares and rankings.

measures.py   the sums, means and further counts that lie beside the counts
derive.py     finds the table that each total and share is made from
inner_cells.py  leaves that table's margins out of what is added up
totals.py     adds counts up to coarser groups, to which maps.py may give further keys
shares.py     gives a part as a percentage of its whole
rankings.py   compares the published top of a table with the true one
keys.py       finds the keys and the values that the configuration names for those
"""
