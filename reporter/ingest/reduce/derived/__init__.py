"""Answers that are worked out from a table's rows: measures, totals, shares and rankings."""
