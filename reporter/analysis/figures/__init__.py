"""The figures of each setting, worked out from its tallies alone."""
