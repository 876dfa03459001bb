"""What can stand on a page: shapes, and text in any script."""
