"""What is stored, and what teachers get from it."""
