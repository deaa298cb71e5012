"""Stage 6: views are worded by the templates, charts drawn and files written."""
