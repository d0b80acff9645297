"""Fingerprints, which tell what has changed since the last build."""

import hashlib
import json
from pathlib import Path
from typing import Any


def digest(content: Any) -> str:
    """Of bytes, or of anything that JSON can hold."""
    data = content if isinstance(content, bytes) else json.dumps(content).encode()
    return hashlib.sha256(data).hexdigest()[:20]


def digest_of_file(path: Path) -> str | None:
    return digest(path.read_bytes()) if path.is_file() else None
