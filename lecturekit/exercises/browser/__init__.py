"""The checker as the site runs it, in a browser that has only numpy."""
