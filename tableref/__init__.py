"""A referee for table games. No Python name here is public: use the commands."""
