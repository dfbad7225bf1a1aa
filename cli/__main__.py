from proposals_tui.cli.main import main

main()
