"""The Python interface, which only wires the stages together."""
