"""The machinery behind `check`. Importing it loads numpy and no other library."""
