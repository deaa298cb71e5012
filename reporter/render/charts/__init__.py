"""The charts: one function each, drawn without pyplot."""
