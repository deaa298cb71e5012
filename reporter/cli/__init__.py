"""The command line. It imports the stages only when a command needs them."""
