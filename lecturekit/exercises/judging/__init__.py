"""Check answers that run in another process, which holds no solution and gives no verdict.

In the marker's process: `keys`, `verdicts`, `remote` and `inputs`.
In the student's process: `kernel`, `shell`, `limits` and `withheld`.
All that the second tells the first is written in the form of `plain`.
"""
