"""`python -m lecturekit` is the same as the `lecturekit` command."""

from lecturekit.course.command import main

if __name__ == "__main__":
    raise SystemExit(main())
