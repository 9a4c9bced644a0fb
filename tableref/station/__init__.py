"""Where it is all wired: the loop and the settings."""
