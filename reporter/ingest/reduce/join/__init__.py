"""SQL that joins a release to its true counts."""
