"""Merge arguments that make the same point, so that a repeated point counts once."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from engine.marge.verdict import Argument
from engine.marge.wording import numbers_in, plain, sentence_key
from engine.run import Embedder

SIMILAR = 0.6  # the cosine from which a pair is worth the scorer's time; see docs/claims.md
MAX_PAIRS = 9  # three points, each made by three models

Pair = tuple[str, str]  # two texts, in sorted order


async def nominate(camps: Sequence[Sequence[str]], embedder: Embedder) -> list[Pair]:
    """The likeliest paraphrases within each camp: siblings of one stance.

    A sentence is as close to its negation as to a paraphrase, so this decides nothing.
    """
    pairs = {
        pair
        for camp in camps
        for pair in combinations(sorted(set(camp)), 2)
        if sentence_key(pair[0]) != sentence_key(pair[1]) and not _quantities_differ(*pair)
    }
    texts = sorted({text for pair in pairs for text in pair})
    if not texts:
        return []
    vectors = dict(zip(texts, await embedder.embed(texts), strict=True))
    # Rounded, because a vector's last digits depend on what else was in its batch.
    cosines = {(a, b): round(float(vectors[a] @ vectors[b]), 3) for a, b in pairs}
    close = [pair for pair in pairs if cosines[pair] >= SIMILAR]
    return sorted(close, key=lambda pair: (-cosines[pair], pair))[:MAX_PAIRS]


def merge(arguments: Sequence[Argument], same: Mapping[Pair, bool] | None) -> list[Argument]:
    """Merge the leaves of a tree. `same` holds the scorer's word on the nominated pairs.

    With None it is a union, in which only arguments that quote the same words count once.
    The best-founded wording stands for its group, with its own score and all the authors.
    """
    groups: list[list[Argument]] = []
    for argument in sorted(arguments, key=lambda each: (not each.source, -each.score, each.id)):
        for group in groups:
            if _belongs(argument, group, same):
                group.append(argument)
                break
        else:
            groups.append([argument])
    return [_joined(group) for group in groups]


def _belongs(argument: Argument, group: list[Argument], same: Mapping[Pair, bool] | None) -> bool:
    head = group[0]
    if (argument.parent, argument.stance) != (head.parent, head.stance):
        return False
    if argument.source and head.source:
        shorter, longer = sorted((plain(argument.source.quote), plain(head.source.quote)), key=len)
        if f" {shorter} " in f" {longer} ":
            return True
    if same is None:
        return False
    answers = [same.get(_pair(argument.text, member.text)) for member in group]
    repeats = sentence_key(argument.text) == sentence_key(head.text)
    return repeats or (answers[0] is True and False not in answers)


def _joined(group: list[Argument]) -> Argument:
    in_seat_order = sorted(group, key=lambda each: each.id)
    explained = next((each for each in group if each.premise), group[0])
    return group[0].model_copy(
        update={
            "models": list(dict.fromkeys(name for each in in_seat_order for name in each.models)),
            "roles": list(dict.fromkeys(role for each in in_seat_order for role in each.roles)),
            "premise": explained.premise,
            "settled_by": explained.settled_by,
        }
    )


def _pair(first: str, second: str) -> Pair:
    return (first, second) if first <= second else (second, first)


def _quantities_differ(first: str, second: str) -> bool:
    a, b = numbers_in(first), numbers_in(second)
    return bool(a - b and b - a)
