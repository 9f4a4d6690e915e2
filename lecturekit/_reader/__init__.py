"""What `read_table` is made of: from bytes to text, to rows, to a layout, to typed columns."""
