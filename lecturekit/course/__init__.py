"""The `lecturekit` command: lab, site, slides, homework and figures."""
