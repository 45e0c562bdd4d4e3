"""Read "returns 35%, recalculate" with no model. Whatever is not plain is left unread."""

import re
from collections.abc import Sequence
from decimal import Decimal

from engine.intake.measures import rates
from engine.intake.numbers import find_numbers
from engine.intake.types import Number
from engine.truemad.verdict import CalculationVerdict, Input
from engine.truemad.words import akin, stems, words

# No "by", "на" or "не": they make a change relative, or deny it.
_FILLER = frozenset(
    """a about actually an and are at be change for i if instead is it let make my now of our please
    pls really recalc recalculate recompute redo s set should so suppose the then to try use was we
    were what will with would
    а будет бы возьми вообще давай если же и меня мы нас наш наша наши ну пересчет пересчитай
    пересчитайте пересчитать по пожалуйста посчитай поставь при пусть равен равна равно с сейчас
    составляет стал стала стали станет теперь то тогда у уже что это""".split()  # noqa: SIM905
)
_OPENING_NO = re.compile(r"\s*(?:не|нет|неа|no|nope)\s*[,.!]", re.IGNORECASE)
_ARITHMETIC = re.compile(r"[+*×/^<>]|[-−–]\s*=")


def by_name(verdict: CalculationVerdict, text: str) -> dict[str, Decimal] | None:
    """The new values, where each number in the text follows the name of exactly one input."""
    if verdict.sheet is None:
        return None
    text = text[opening.end() :] if (opening := _OPENING_NO.match(text)) else text
    inputs = verdict.sheet.inputs
    numbers = find_numbers(text, verdict.language)
    changes: dict[str, Decimal] = {}
    start = 0
    for number in numbers:
        before = text[start : number.start]
        start = max(text.find(number.measure, number.end), number.end) + len(number.measure)
        after = text[start:] if number is numbers[-1] else ""
        signed = number.value < 0 and not before.rstrip().endswith("=")
        if signed or _ARITHMETIC.search(before + after):
            return None
        found = _named(f"{before} {after}", number, inputs)
        if found is None or found.name in changes:
            return None
        if found.unit == "%" and not number.unit and 0 < number.value < 1:
            return None  # 0.35 may be 35%
        changes[found.name] = number.value
    return changes or None


def fits(number: Number, target: Input) -> bool:
    """A percent goes only where a percent was, dollars not where roubles were, nor MB for GB."""
    if (known := rates(number.measure, target.unit)) is not None:
        return 1 in known
    return number.unit in ("", target.unit) or (not target.unit and number.unit != "%")


def mentions_input(text: str, inputs: Sequence[Input]) -> bool:
    known = {stem for each in inputs for stem in _telling(f"{each.label} {each.name}")}
    return any(akin(said, stem) for said in _telling(text) for stem in known)


def _named(phrase: str, number: Number, inputs: Sequence[Input]) -> Input | None:
    said = _telling(phrase)
    fitting = [each for each in inputs if fits(number, each)]
    if number.measure:  # "2 weeks" may not suit an input whose measure is unknown
        fitting = [each for each in fitting if rates(number.measure, each.unit)]
    spelt = [each for each in fitting if each.name == phrase.strip(" ,;=:")]
    partly = [e for e in fitting if said and _covers(_telling(f"{e.label} {e.name}"), said)]
    wholly = [each for each in partly if _covers(said, _telling(each.label) or ["-"])]
    found = spelt or wholly or partly
    return found[0] if len(found) == 1 else None


def _covers(known: Sequence[str], said: Sequence[str]) -> bool:
    return all(any(akin(stem, other) for other in known) for stem in said)


def _telling(phrase: str) -> list[str]:
    return stems(" ".join(word for word in words(phrase) if word not in _FILLER))
