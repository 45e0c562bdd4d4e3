"""The problem as agents see it: every number that code found has a name to point at."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from engine.arithmetic import decimal_text
from engine.evidence.types import Evidence
from engine.intake.language import detect_language
from engine.intake.numbers import find_numbers
from engine.intake.types import Number
from engine.request import LANGUAGE_NAMES, Language
from engine.truemad.tables import Tables

_MAX_PASSAGE_NUMBERS = 40


@dataclass(frozen=True)
class Given:
    number: Number
    source: str = ""  # the title of its passage; empty for the person's own words


def name_numbers(numbers: tuple[Number, ...], prefix: str = "n") -> dict[str, Number]:
    return {f"{prefix}{index}": number for index, number in enumerate(numbers, 1)}


def list_numbers(named: dict[str, Number]) -> dict[str, str]:
    """Written out in full, so that no model multiplies "1,5 млн" by a million again."""
    return {ref: f"{plain(n.value)} {n.unit or n.measure}".strip() for ref, n in named.items()}


def _read(text: str, language: Language) -> tuple[Number, ...]:
    return find_numbers(text, detect_language(text, language))


def plain(value: Decimal) -> str:
    return decimal_text(Fraction(value))


class Givens:
    """`data` opens every prompt of a debate, so that providers can cache it."""

    def __init__(
        self, problem: str, language: Language, context: str = "", evidence: Evidence | None = None
    ) -> None:
        evidence = evidence or Evidence()
        # People may want a reply in one language; "1,500" is read as it was meant in theirs.
        self.language = detect_language(problem, language)
        self.numbers: dict[str, Given] = {}
        self.tables = Tables(evidence.tables, problem)
        stated = self._add(find_numbers(problem, self.language), "n")
        self.count_in_problem = len(stated)
        standing = self._add(_read(context, language), "c")
        passages = [
            {
                "title": passage.title,
                "text": passage.text,
                "numbers": self._add(
                    _read(passage.text, language)[:_MAX_PASSAGE_NUMBERS],
                    f"p{index}_",
                    passage.title,
                ),
            }
            for index, passage in enumerate(evidence.passages, 1)
        ]
        extras = {"context": context, "passages": passages, "tables": self.tables.outline}
        self.data: dict[str, object] = {
            "language": LANGUAGE_NAMES[language],
            "problem": problem,
            "numbers": stated | standing,
            **{key: value for key, value in extras.items() if value},
        }

    def _add(self, numbers: tuple[Number, ...], prefix: str, source: str = "") -> dict[str, str]:
        named = name_numbers(numbers, prefix)
        self.numbers |= {ref: Given(number, source) for ref, number in named.items()}
        return list_numbers(named)

    def has(self, ref: str) -> bool:
        return ref in self.numbers or self.tables.cell(ref) is not None

    @property
    def values(self) -> set[Decimal]:
        return {given.number.value for given in self.numbers.values()}
