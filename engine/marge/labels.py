"""The scorer's seven labels, and how its one-word answers are read."""

import re
from collections.abc import Collection, Iterator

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
_QUOTING = re.compile(r"""["“”«»`]|(?<!\w)'|^\s*>""")
_CAPTION = re.compile(
    r"^(?:[-•] )?(?:(?:(?:final|my) )?"
    r"(?:label|answer|rating|score|certainty|confidence|verdict|оценка|ответ|метка)"
    r"(?: ?[:=]| is:?) ?"
    r"|i(?: would|['’]d)? rate (?:it|this|the)(?: argument| statement)?(?: as)?:? )?"
)
_END_OF_ANSWER = re.compile(r"[.!](?!\d)|,$|,? (?:because|since) | [-—–] | \(")
_NEW_SENTENCE = re.compile(r"[.!] ")
_FALSE = re.compile(r"\b(?:false|untrue|ложн\w*|неверн\w*)", re.IGNORECASE)


def answers_in(reply: str) -> Iterator[str]:
    """What each line begins with, and ends with where it quotes nothing: people's text may
    hold a label, and a model may repeat it."""
    for line in reply.lower().replace("_", " ").splitlines():
        bare = " ".join(_DECORATION.sub("", line).split())
        last = [] if _QUOTING.search(line) else _NEW_SENTENCE.split(bare)[1:][-1:]
        for sentence in (bare, *last):
            yield _END_OF_ANSWER.split(_CAPTION.sub("", sentence), maxsplit=1)[0]


def read_choice(reply: str, choices: Collection[str]) -> str:
    """The choice must be a whole sentence, so "not certain" is never "certain"."""
    found = {answer.replace("-", " ") for answer in answers_in(reply)}.intersection(choices)
    if len(found) != 1:
        raise UnreadableError(f"reply with exactly one of: {', '.join(choices)}")
    return found.pop()


def read_score(reply: str) -> float:
    return LABELS[read_choice(reply, LABELS)]


def read_estimate(reply: str) -> float:
    """A model that writes "Certain. It is false" is sure of the opposite of what the label says."""
    score = read_score(reply)
    if score > NEUTRAL and _FALSE.search(reply):
        raise UnreadableError("give the label alone; a false statement is labelled uncertain")
    return score
