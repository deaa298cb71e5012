"""SQL that sums the answers into tallies, and fetches those from the engine."""
