from stash.cli import main

raise SystemExit(main())
