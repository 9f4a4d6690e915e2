"""Marking. nbgrader runs the tests and keeps the gradebook, and this package surrounds it."""
