"""Stage 4: everything that a report says, as one value that can be stored and checked."""
