"""Stage 5: numbers are formatted, charts drawn and templates filled. No statistics."""
