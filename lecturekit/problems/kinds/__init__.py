"""The course's own kinds of problem. An answer comes from a model, and its working by hand."""
