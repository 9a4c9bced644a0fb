"""The station on another processor, and under a real systemd. Neither is part of CI."""
