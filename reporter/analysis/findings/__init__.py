"""What follows from the settings' figures: comparisons, trends, warnings and advice."""
