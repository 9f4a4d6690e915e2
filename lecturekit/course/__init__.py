"""The `lecturekit` command: lab, site and figures."""
