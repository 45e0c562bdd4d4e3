"""The links that a message holds."""

import re

_LINK = re.compile(r"(?<![\w@./])(?:https?://|www\.)[^\s<>|\"«»“”`]+", re.IGNORECASE)
_OPENING = {")": "(", "]": "[", "}": "{"}


def links_in(text: str) -> tuple[str, ...]:
    """Each link once, in order, without the punctuation of the sentence around it."""
    links = (_trimmed(link) for link in _LINK.findall(text.replace("](", "] (")))
    whole = (f"https://{link}" if link[:4].lower() == "www." else link for link in links)
    return tuple(dict.fromkeys(link for link in whole if link.partition("://")[2]))


def without_links(text: str) -> str:
    return _LINK.sub("", text).strip()


def without_password(link: str) -> str:
    return re.sub(r"^(\w+://)[^/?#]*@", r"\1", link)


def _trimmed(link: str) -> str:
    unopened = {end: link.count(end) - link.count(start) for end, start in _OPENING.items()}
    length = len(link)
    while (last := link[length - 1]) in ".,;:!?…'’*" or unopened.get(last, 0) > 0:
        if last in unopened:
            unopened[last] -= 1
        length -= 1
    return link[:length]
