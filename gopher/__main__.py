from gopher.cli import main

main()
