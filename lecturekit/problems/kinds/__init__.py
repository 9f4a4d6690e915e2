"""The course's own kinds of problem, in a module named like that of their lesson's exercises.

An answer comes from a model, and its working is done by hand.
"""
