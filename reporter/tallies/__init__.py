"""The contract between ingest and analysis: what is asked for, what is summed, and the sums."""
