from sightgraph.cli.main import main

main()
