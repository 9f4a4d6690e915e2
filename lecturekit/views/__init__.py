"""Models and data in, Scene out. There is one module for each topic."""
