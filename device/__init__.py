"""The hardware and its stand-ins."""
