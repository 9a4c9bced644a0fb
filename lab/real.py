"""The real photographs and voices, which lie beside the checkout and are for measuring only."""

import json
from pathlib import Path
from typing import Any

REAL = Path(__file__).resolve().parents[2] / "shared" / "real"
CACHE = Path(__file__).resolve().parents[1] / ".cache"


def labels(folder: str) -> list[dict[str, Any]]:
    """The labels of one folder, each with the `path` of its file; none where it is absent."""
    listing = REAL / folder / "labels.jsonl"
    if not listing.exists():
        return []
    rows = [json.loads(line) for line in listing.read_text(encoding="utf-8").splitlines()]
    return [{**row, "path": REAL / folder / row["file"]} for row in rows]
