"""The contract between ingest and analysis: what is asked for, what is summed, and the sums.

request.py    what analysis asks ingest to count
declared.py   every sum that is taken, and what a tally, grain, grouping, selection and band are
tables.py     the sums that ingest hands back
reading.py    the account of how the input was read, which goes with them
"""
