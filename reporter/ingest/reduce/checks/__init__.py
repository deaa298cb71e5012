"""Checks on the rows, each with the message for an input that fails it.

row_checks.py        what each row must satisfy
row_counts.py        refuses an input with a faulty row, or with none
repeats.py           refuses a query that stands twice in one trial
repeat_message.py    words that refusal
copies.py            refuses a file that is a copy of another
error_trials.py      refuses rows of errors that only seem to be trials of one setting
marks.py, mixing.py  find settings whose trials fall into different groups, for a warning
"""
