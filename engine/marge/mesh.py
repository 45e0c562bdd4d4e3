"""Merge arguments that make the same point, so that a repeated point counts once."""

from collections import Counter
from collections.abc import Mapping, Sequence

from engine.marge.nominate import Pair
from engine.marge.verdict import Argument
from engine.marge.wording import differ_in_quantity, plain, sentence_key


def merge(arguments: Sequence[Argument], same: Mapping[Pair, bool] | None) -> list[Argument]:
    """Merge siblings that have no children yet. `same` is the scorer's word on nominated pairs.

    With None it is a union, in which only arguments that quote the same words count once.
    The best-founded wording stands for its group, with its own score and all the authors.
    """
    # Of equals, the one confirmed against the most others can stand for the most.
    links = Counter(text for pair, confirmed in (same or {}).items() if confirmed for text in pair)
    groups: list[list[Argument]] = []
    for argument in sorted(
        arguments, key=lambda each: (not each.source, -each.score, -links[each.text], each.id)
    ):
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
    if sentence_key(argument.text) == sentence_key(head.text):
        return True
    answers = [same.get(_pair(argument.text, member.text)) for member in group]
    if not answers[0] or False in answers:
        return False
    # A wording with no figure would otherwise join "by 2%" to "by 20%".
    return not any(differ_in_quantity(argument.text, member.text) for member in group)


def _joined(group: list[Argument]) -> Argument:
    in_seat_order = sorted(group, key=lambda each: each.id)
    explained = max(group, key=lambda each: (bool(each.premise), bool(each.settled_by)))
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
