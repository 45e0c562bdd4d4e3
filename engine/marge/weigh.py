"""Decide a tree that someone has already scored. No model is asked and nothing is merged."""

from collections.abc import Mapping

from engine.marge.decide import decide
from engine.marge.labels import NEUTRAL
from engine.marge.semantics import by_level
from engine.marge.verdict import Argument, ClaimVerdict, Stance
from engine.notice import ArbiterError
from engine.options import Options

MAX_ARGUMENTS = 2_000
MAX_DEPTH = 100

_STANCES: dict[str, Stance] = {"for": "for", "against": "against"}


def weigh(document: object, options: Options) -> ClaimVerdict:
    """`document` is one parsed line of a person's file."""
    if not isinstance(document, Mapping) or not isinstance(document.get("arguments"), list):
        raise ArbiterError("claim.tree.shape")
    entries = document["arguments"]
    if len(entries) > MAX_ARGUMENTS:
        raise ArbiterError("claim.tree.too_large", limit=MAX_ARGUMENTS)
    base_score = document.get("base_score")
    if base_score is not None and not is_score(base_score):
        raise ArbiterError("claim.tree.base_score", value=_shown(base_score))
    if not isinstance(text := document.get("text", ""), str):
        raise ArbiterError("claim.tree.shape")
    arguments = [_argument(entry, position) for position, entry in enumerate(entries, 1)]
    _check_links(arguments)
    return decide(
        ClaimVerdict(
            text=text,
            language="ru" if document.get("language") == "ru" else "en",
            options=options,
            outcome="disputed",
            base_score=NEUTRAL if base_score is None else base_score,
            arguments=arguments,
            models=sorted({model for argument in arguments for model in argument.models}),
        )
    )


def is_score(value: object) -> bool:
    """NaN fails the comparison, and JSON's true is not a number."""
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= 1


def _argument(entry: object, position: int) -> Argument:
    if not isinstance(entry, Mapping) or (id_ := _id(entry.get("id"))) is None:
        raise ArbiterError("claim.tree.no_id", position=position)
    parent, stance, score = entry.get("parent"), entry.get("stance"), entry.get("score")
    text, models = entry.get("text", ""), entry.get("models") or []
    if parent not in (None, "") and _id(parent) is None:
        raise ArbiterError("claim.tree.unknown_parent", id=id_[:40], parent=_shown(parent))
    if not isinstance(stance, str) or stance.strip().lower() not in _STANCES:
        raise ArbiterError("claim.tree.stance", id=id_[:40], value=_shown(stance))
    if not is_score(score):
        raise ArbiterError("claim.tree.score", id=id_[:40], value=_shown(score))
    if isinstance(models, str):
        models = [models]
    if not isinstance(models, list) or not all(isinstance(each, str) for each in (text, *models)):
        raise ArbiterError("claim.tree.text", id=id_[:40])
    return Argument(
        id=id_,
        parent=_id(parent),
        stance=_STANCES[stance.strip().lower()],
        text=text,
        models=list(dict.fromkeys(models)),
        score=entry["score"],
    )


def _id(value: object) -> str | None:
    if isinstance(value, bool) or not isinstance(value, str | int):
        return None
    return str(value) or None


def _shown(value: object) -> str:
    if isinstance(value, list | Mapping):
        return "[…]"
    return "null" if value is None else repr(value)[:40]


def _check_links(arguments: list[Argument]) -> None:
    ids = set()
    for argument in arguments:
        if argument.id in ids:
            raise ArbiterError("claim.tree.duplicate_id", id=argument.id[:40])
        ids.add(argument.id)
    for argument in arguments:
        if argument.parent is not None and argument.parent not in ids:
            raise ArbiterError(
                "claim.tree.unknown_parent", id=argument.id[:40], parent=_shown(argument.parent)
            )
    levels = by_level(arguments)
    if len(levels) > MAX_DEPTH:
        raise ArbiterError("claim.tree.too_deep", limit=MAX_DEPTH)
    if unreached := ids - {argument.id for level in levels for argument in level}:
        raise ArbiterError("claim.tree.cycle", id=min(unreached)[:40])
