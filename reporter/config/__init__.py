"""The options of a report, and the TOML file that holds them."""
