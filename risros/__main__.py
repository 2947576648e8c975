from risros.cli import main

main()
