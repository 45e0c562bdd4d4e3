"""SQLite: history, search, chats, usage, pending work and the call journal."""

import sys
from importlib import import_module

# sqlite-utils imports numpy if it can, only to name its types: a fifth of `arbiter history`'s time.
if "numpy" not in sys.modules:
    sys.modules["numpy"] = None  # type: ignore[assignment]
    try:
        import_module("sqlite_utils")
    finally:
        del sys.modules["numpy"]
