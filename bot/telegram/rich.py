"""Rich messages, read from raw JSON.

aiogram takes seconds to validate a few levels of nested formatting, and refuses a kind of block
that it does not know, so it is never shown them.
"""

from collections.abc import Iterator
from typing import Any

RAW_KEY = "raw_rich_message"

_INLINE = ("summary", "text", "expression", "alternative_text")
_BELOW = ("caption", "credit")


def set_aside(fields: dict[str, Any]) -> dict[str, Any]:
    """A JSON object hook. aiogram keeps an unknown key as it is."""
    if "rich_message" in fields:
        fields[RAW_KEY] = fields.pop("rich_message")
    return fields


def rich_text(node: Any) -> str:
    """A line for each block, list item and table row."""
    if isinstance(node, str):
        return node
    if isinstance(node, list):
        return "".join(map(rich_text, node))
    if not isinstance(node, dict):
        return ""
    inline = "".join(rich_text(node.get(key)) for key in _INLINE)
    if node.get("type") == "superscript":
        inline = f"^{inline}"  # or 10² would be read as 102
    lines = [
        inline,
        *map(rich_text, node.get("blocks", ())),
        *(f"{item.get('label', '')} {rich_text(item)}".strip() for item in node.get("items", ())),
        *(" | ".join(map(rich_text, row)) for row in node.get("cells", ())),
        *(rich_text(node.get(key)) for key in _BELOW),
    ]
    return "\n".join(filter(None, lines))


def rich_nodes(node: Any) -> Iterator[dict[str, Any]]:
    if isinstance(node, dict):
        yield node
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from rich_nodes(child)
