"""Stage 2: tallies become figures and findings, as typed facts without sentences."""
