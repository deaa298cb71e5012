"""The SQL that checks, joins and sums the rows, and the tallies made of its results."""
