"""Turns the LaTeX and Markdown of a pasted solution into arithmetic as people type it."""

import re

_GROUP = r"\s?\{([^{}]{0,200})\}"
_NESTING = 4
_BEFORE_GROUPS = (
    (r"(?<=\d)\{([,.])\}(?=\d)", r"\1"),
    (r"\\\\", "\n"),
    (r"\\!|\\(?:left|right|displaystyle)\b|\\(?:begin|end)\{[a-z*]{1,20}\}|&(?= ?=)", ""),
    (r"\\[,;: ]|\\q?quad\b|\\[\[\]()]|\$\$|`", " "),
    # Dollar signs come in pairs around a formula, but "$5 + $6" and "5$ + 6$" are money.
    (r"(?<![\\\d])\$(?=[^\s$])([^$\n]{0,300}[^\s$\\(*/+=×-])\$(?!\d)", r"\1"),
    (r"\\([$%])", r"\1"),
    (r"\\(?:times|cdot)(?![a-z])", "*"),
    (r"\\div(?![a-z])", "/"),
    (r"\\approx(?![a-z])", "≈"),
    (r"(?<![\d)])\*\*|\*\*(?! ?[\d(])|__", ""),
)
_GROUPS = (
    (rf"\\(?:text[a-z]{{0,3}}|math[a-z]{{2}}|mbox){_GROUP}", r" \1"),
    (r"(\d) ?\\[dt]?frac\{(\d{1,9})\}\{(\d{1,9})\}", r"\1 \2/\3"),
    (rf"\\[dt]?frac{_GROUP}{_GROUP}", r"((\1)/(\2))"),
    (rf"\^{_GROUP}", r"^(\1)"),
    (rf"\\boxed{_GROUP}", r" ⟦\1⟧"),
)


def plain_math(text: str) -> str:
    """A boxed result comes back between ⟦ and ⟧."""
    for pattern, replacement in (*_BEFORE_GROUPS, *_GROUPS * _NESTING):
        text = re.sub(pattern, replacement, text)
    return re.sub(r"[ \t]+", " ", text)
