"""DuckDB and Spark behind one interface, so that both run the same SQL."""
