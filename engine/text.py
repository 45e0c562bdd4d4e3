"""Small changes to text that several readers share."""


def caseless(text: str) -> str:
    """People type е for ё as freely as they change case. The search index stores the result."""
    return text.casefold().replace("ё", "е")


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"
