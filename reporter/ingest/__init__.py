"""Stage 1: files and frames become tallies. The last stage that sees an answer."""
