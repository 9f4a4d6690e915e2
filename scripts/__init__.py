"""What makes the stored files of the package."""
