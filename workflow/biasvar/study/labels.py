"""Values and names as text: for people, for file names and for hashes."""

import hashlib
import json
import re
import unicodedata
from typing import Any, TypeGuard

TUNED = "tuned"


def is_number(value: Any) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool)


def label(value: Any, digits: int = 12) -> str:
    """A grid value as text: 4.0 is `4`, and a missing value is `none`."""
    if isinstance(value, float):
        return f"{value:.{digits}g}"
    if isinstance(value, list | tuple):
        return f"({', '.join(label(item, digits) for item in value)})"
    if isinstance(value, dict):
        return f"({', '.join(f'{key}: {label(value[key], digits)}' for key in sorted(value))})"
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def digest(data: Any) -> str:
    """A short hash of plain data, whatever the order of its keys."""
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]


def slug(name: str, varied: dict[str, Any] | None = None) -> str:
    """A file name of a-z, 0-9, - and _, different for different names on every file system."""
    if not varied and re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,59}", name):
        return name
    text = " ".join([name, *(label(value, 3) for _, value in sorted((varied or {}).items()))])
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    return "-".join([*re.findall(r"[a-z0-9_]+", letters[:50]), digest([name, varied or {}])[:10]])
