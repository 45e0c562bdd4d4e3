"""The scorer's seven labels, and how its one-word answers are read."""

import re
from collections.abc import Collection

from engine.models.ask import UnreadableError

LABELS = {
    "certain": 0.95,
    "almost certain": 0.8,
    "quite certain": 0.65,
    "moderately certain": 0.5,
    "slightly certain": 0.35,
    "almost uncertain": 0.2,
    "uncertain": 0.05,
}
NEUTRAL = LABELS["moderately certain"]
STRONG = LABELS["almost certain"]

_DECORATION = re.compile(r"""[*`"'“”«»{}\[\]#]""")
_CAPTION = re.compile(r"^(?:label|answer|rating|score|certainty|confidence|verdict) ?[:=] ?")
_END_OF_ANSWER = re.compile(r"[.!]|,$| [-—–] | \(")


def read_choice(reply: str, choices: Collection[str]) -> str:
    """The choice must be all that a line begins with, so "not certain" is never "certain"."""
    found = set()
    for line in reply.lower().replace("_", " ").splitlines():
        bare = " ".join(_DECORATION.sub("", line).split())
        found.add(_END_OF_ANSWER.split(_CAPTION.sub("", bare), maxsplit=1)[0])
    found.intersection_update(choices)
    if len(found) != 1:
        raise UnreadableError(f"reply with exactly one of: {', '.join(choices)}")
    return found.pop()


def read_score(reply: str) -> float:
    return LABELS[read_choice(reply, LABELS)]
