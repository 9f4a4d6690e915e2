"""Tools for a whole experiment: comparing models, and ablation."""
