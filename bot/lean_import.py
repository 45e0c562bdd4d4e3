"""Import a library without an optional companion that it would load and we never use."""

import sys
from importlib import import_module


def import_without(module: str, companion: str) -> None:
    """Only while no other thread imports: for that moment the companion seems not installed."""
    if companion in sys.modules:
        return
    sys.modules[companion] = None  # type: ignore[assignment]
    try:
        import_module(module)
    finally:
        del sys.modules[companion]
