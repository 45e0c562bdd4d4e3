"""Makes pasted text read like typed text."""

import re

_PLAIN = str.maketrans(
    {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}  # full-width ASCII
    | dict.fromkeys([*"\u00a0\u202f\u205f\u3000", *map(chr, range(0x2000, 0x200B))], " ")
    | dict.fromkeys("\r\v\f\x85\u2028\u2029", "\n")
    | dict.fromkeys("‘’‚ʼ", "'")
    | dict.fromkeys("“”„", '"')
    | dict.fromkeys("\u2010\u2011\u2012\ufe63", "-")
    | {"￥": "¥"}
)
_UNSEEN = re.compile(
    r"\r(?=\n)|[\x00-\x08\x0e-\x1f\xad\u200b\u200c\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]"
    r"|(?<=[\w\s.,])\u200d|\A\u200d"  # between emoji the joiner is part of the picture
)


def clean(text: str) -> str:
    return _UNSEEN.sub("", text).translate(_PLAIN)


def kept_offsets(text: str) -> list[int]:
    """For each character of `clean(text)`, where it stands in `text`."""
    dropped = {match.start() for match in _UNSEEN.finditer(text)}
    return [offset for offset in range(len(text)) if offset not in dropped]


def blank(pattern: re.Pattern[str], text: str, filler: str = " ") -> str:
    """The text with every match painted over, so that offsets stay as they were."""
    return pattern.sub(lambda match: filler * len(match[0]), text)
