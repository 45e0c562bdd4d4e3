"""What kind of text this is, by the generators' own word. It takes no call of its own."""

import re
from collections import Counter
from collections.abc import Sequence

from engine.evidence.types import Passage
from engine.marge.opinion import Opinion
from engine.marge.verdict import Field, Obstacle
from engine.marge.wording import plain

LONG_POST = 600  # characters; a longer text is boiled down to its claim before it is weighed
SOURCE_HELPS = ("private_data", "too_recent")

_ITEM = re.compile(r"(?:^|(?<=\s))(\d{1,2})[.)]\s")
_NEGATION = re.compile(r"\b(?:no|not|never|cannot|не|нет|нельзя)\b|n['’]t\b", re.IGNORECASE)
_LINK = re.compile(r"https?://\S+")


def numbered_claims(text: str) -> list[str]:
    """The items of a text that is nothing but a list: "1) … 2) …"."""
    before, *rest = _ITEM.split(text.strip())
    numbers, items = rest[0::2], [item.strip(" \t\r\n;,") for item in rest[1::2]]
    in_order = numbers == [str(number) for number in range(1, len(numbers) + 1)]
    is_list = not before and in_order and len(items) > 1
    return items if is_list and all(" " in plain(item) for item in items) else []


def is_buried(text: str) -> bool:
    """Whether the claim has to be dug out first: of a long post, or of a link or file alone."""
    return len(text) > LONG_POST or not plain(_LINK.sub("", text))


def several_claims(opinions: Sequence[Opinion]) -> tuple[str, ...]:
    lists = [opinion.claims for opinion in opinions if len(opinion.claims) > 1]
    return max(lists, key=len) if 2 * len(lists) >= len(opinions) else ()


def restated(opinions: Sequence[Opinion]) -> str:
    return next((opinion.claims[0] for opinion in opinions if len(opinion.claims) == 1), "")


def as_statement(question: str, opinions: Sequence[Opinion]) -> str:
    """What a yes/no question was taken to claim. A model's own "no" must not stand in for it."""
    claim = restated(opinions) if "?" in question else ""
    is_faithful = bool(_NEGATION.search(claim)) == bool(_NEGATION.search(question))
    return claim if is_faithful and claim != question else ""


def find_obstacle(opinions: Sequence[Opinion]) -> Obstacle | None:
    """The commonest reason, where at least half of the panel gives one."""
    reasons = Counter(opinion.reason for opinion in opinions if opinion.reason)
    if 2 * reasons.total() < len(opinions):
        return None
    reason = reasons.most_common(1)[0][0]
    steps = (each.next_step for each in opinions if each.reason == reason and each.next_step)
    return Obstacle(reason=reason, next_step=next(steps, ""))


def find_field(opinions: Sequence[Opinion]) -> Field | None:
    fields = Counter(opinion.field for opinion in opinions if opinion.field)
    return fields.most_common(1)[0][0] if fields else None


def says_more(passage: Passage, claim: str) -> bool:
    """False for a copy of the claim, such as the post or screenshot that it came from."""
    words, claimed = plain(passage.text), plain(claim)
    if claimed and not words.replace(claimed, "").strip():
        return False
    return not (len(words) > LONG_POST // 3 and words in claimed)
