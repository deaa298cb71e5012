"""How people name columns, write numbers and put a budget in a name."""
