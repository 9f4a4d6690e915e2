"""Numerical machinery that no lesson teaches: fast solvers, stopping rules and rounding."""
