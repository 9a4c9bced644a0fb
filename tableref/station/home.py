"""Where the settings, the journal and the speech model are kept."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    """The folder may not exist yet: whoever writes there makes it."""
    return Path(os.environ.get("TABLEREF_HOME") or platformdirs.user_data_dir("tableref"))
