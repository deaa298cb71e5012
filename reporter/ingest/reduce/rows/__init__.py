"""SQL that turns the rows of any layout into the same typed columns."""
