"""The command line, as `python -m reporter`."""

from reporter.cli.main import main

main()
