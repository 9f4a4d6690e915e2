"""What several views share, and is too particular for the kit."""
