"""The accuracy report for differentially private data releases."""
