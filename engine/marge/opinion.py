"""Read a generator's reply into its arguments and its opinion of the claim."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from engine.evidence.quotes import cite, misquotes
from engine.evidence.types import Citation, Passage
from engine.marge.keyed import entries, field_of, kind_of, side_of
from engine.marge.tasks import ARGUE, EXAMINE
from engine.marge.verdict import Field, Reason, Stance
from engine.marge.wording import link_words, numbers_in, plain, sentence_key, tidy
from engine.models.ask import UnreadableError

_BLANK = {"", "none", "n a", "na", "omit", "нет"}

_EXAMPLES = plain(" ".join(reply for _, reply in (*ARGUE.examples, *EXAMINE.examples)))


@dataclass(frozen=True)
class Point:
    """An argument as it was written, before it is scored."""

    stance: Stance
    text: str
    source: Citation | None = None
    premise: str = ""
    settled_by: str = ""


@dataclass(frozen=True)
class Opinion:
    points: tuple[Point, ...]
    judged: bool = False  # whether it said what it thinks; `side` is None where it was unsure
    side: Stance | None = None
    role: str = ""
    reason: Reason | None = None  # why memory alone cannot check the claim
    next_step: str = ""
    forecast: bool = False
    field: Field | None = None
    claims: tuple[str, ...] = ()  # the text restated: one claim, or each of several


@dataclass(frozen=True)
class Reader:
    """Reads replies about `subject`, which is a claim or an argument."""

    subject: str
    breadth: int
    passages: Sequence[Passage] = ()
    may_split: bool = False

    def point(self, line: str) -> Point | None:
        """One streamed line, where it is an argument by itself."""
        return next(filter(None, (self._point(*entry) for entry in entries(line))), None)

    def points(self, reply: str) -> tuple[Point, ...]:
        return self._points(self._entries(reply), needed=True)

    def opinion(self, reply: str) -> Opinion:
        lines = self._entries(reply)
        said = dict(reversed(lines))
        kind, side = kind_of(said.get("kind", "")), side_of(said.get("verdict", ""))
        if kind == "open_question" and side and plain(said["kind"]) in ("question", "вопрос"):
            kind = "fact"  # a question that it could answer true or false was not an open one
        reason = None if kind in ("fact", "forecast", "several") else kind
        claims = self._claims([text for key, text in lines if key == "claim"])
        several = self.may_split and kind == "several" and len(claims) > 1
        points = self._points(lines, needed=not (reason or several))
        premise, _, test = said.get("assumes", "").partition("|")
        if points:
            first = replace(points[0], premise=self._tidy(premise), settled_by=self._tidy(test))
            points = (first, *points[1:])
        return Opinion(
            points=points,
            judged="verdict" in said or not points,
            side=side,
            role=self._tidy(said.get("role", ""))[:60],
            reason=reason,
            next_step=self._tidy(said.get("next", "")),
            forecast=kind == "forecast",
            field=field_of(said.get("field", "")),
            claims=claims if several or len(claims) == 1 else (),
        )

    def _entries(self, reply: str) -> list[tuple[str, str]]:
        """Where the model repeats a person's text, the lines of that text are not its own."""
        return list(entries(reply.replace(self.subject, " ".join(self.subject.split()))))

    def _points(self, lines: Sequence[tuple[str, str]], *, needed: bool) -> tuple[Point, ...]:
        found: dict[str, Point] = {}
        for entry in lines:
            if len(found) < self.breadth and (point := self._point(*entry)):
                found.setdefault(sentence_key(point.text), point)
        if needed and not found:
            raise UnreadableError("write each argument on a line that starts with FOR: or AGAINST:")
        return tuple(found.values())

    def _point(self, key: str, line: str) -> Point | None:
        if key not in ("for", "against"):
            return None
        if (key, line) not in self._read:
            self._read[key, line] = self._read_point("for" if key == "for" else "against", line)
        return self._read[key, line]

    def _read_point(self, stance: Stance, line: str) -> Point | None:
        text, *reference = (part.strip() for part in line.split("|" if self.passages else " | ", 2))
        source = None
        if len(reference) == 2:
            source = cite(self.passages, reference[0].strip("[]()\"' "), reference[1])
        text = self._tidy(text)
        return Point(stance, text, source) if " " in plain(text) else None

    def _claims(self, lines: Sequence[str]) -> tuple[str, ...]:
        """A retelling with a number that the person never wrote is not their claim."""
        claims = tuple(dict.fromkeys(filter(None, map(self._tidy, lines))))
        known = numbers_in(self._given) if claims else set()
        if all(numbers_in(claim) <= known for claim in claims):
            return claims
        if self.may_split and len(claims) > 1:
            raise UnreadableError("keep the numbers in each CLAIM exactly as the text has them")
        return ()

    def _tidy(self, text: str) -> str:
        if not text:
            return ""
        line = tidy(text, self._links)
        if self.passages and misquotes(line, self._given):
            return ""
        words = plain(line)
        return "" if words in _BLANK or self._is_parroted(words) else line

    def _is_parroted(self, words: str) -> bool:
        """A small model may copy a sentence from the prompt's examples, whatever the subject."""
        if words.count(" ") < 3 or words not in _EXAMPLES:
            return False
        return not {word for word in words.split() if len(word) > 3} & {
            *plain(self.subject).split()
        }

    @cached_property
    def _read(self) -> dict[tuple[str, str], Point | None]:
        """A line is met as it streams in, and again in the whole reply."""
        return {}

    @cached_property
    def _links(self) -> set[str]:
        return link_words(self._given)

    @property
    def _given(self) -> str:
        return "\n".join([self.subject, *(f"{p.url or ''} {p.text}" for p in self.passages)])
