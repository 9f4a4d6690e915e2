"""What makes an algorithm a scikit-learn estimator: checks on its data and its settings."""
