"""SQL that turns the rows of any layout into the same typed columns.

raw.py        finds a column's cell in what the engine has scanned
cells.py      reads that cell as a number or as a label
scan.py       makes a query for all the rows of some inputs from those
locate.py     finds a row again, to name its place in a message
relation.py   the form in which rows are handed to the sums
"""
