"""`python -m lecturekit` is the same as the `lecturekit` command."""

from lecturekit.course._command import main

raise SystemExit(main())
