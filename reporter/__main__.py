from reporter.cli.main import main

main()
