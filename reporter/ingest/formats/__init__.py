"""One reader per format. Each turns a file or frame into a `Table`."""
