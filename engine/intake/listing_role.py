"""Decides whether a list holds the competing answers or the problem's inputs."""

import re
from collections.abc import Sequence
from typing import Literal

from engine.intake import cues
from engine.intake.listings import Listing
from engine.intake.types import Number
from engine.request import MAX_ANSWERS

Role = Literal["answers", "likely", "inputs", "unsure"]

_SPREAD = 3  # answers to one question are seldom further apart; the lines of a budget are
_WORD = re.compile(r"[^\W\d]{4}|/")
_COUNTED = re.compile(r" [^\W\d]+")


def role_of(listing: Listing, text: str, numbers: Sequence[Number]) -> Role:
    if len(listing.items) > MAX_ANSWERS and not listing.marked:
        return "inputs"
    return _List(listing, text, numbers).role()


class _List:
    def __init__(self, listing: Listing, text: str, numbers: Sequence[Number]) -> None:
        self.text = text
        self.items, self.marked = listing
        self.lead = text[: self.items[0].start]
        self.rest = text[self.items[-1].end :]
        self.header = re.split(r"[\n.?!]", self.lead.rstrip())[-1]
        self.labels = [item.label for item in self.items]
        self.bodies = [text[item.body : item.end].strip() for item in self.items]
        self.own = [[n for n in numbers if item.body <= n.start < item.end] for item in self.items]
        self.given = len(numbers) - sum(map(len, self.own))
        self.asked = cues.asks(self.lead)
        self.by_speakers = cues.name_speakers(self.labels)
        self.worked = all("=" in body for body in self.bodies)
        self.appeals = bool(cues.WHO_IS_RIGHT.search(f"{self.lead[-60:]} {self.rest}"))
        self.disputed = self.appeals or bool(cues.ANSWERS_FOLLOW.search(self.header))

    def role(self) -> Role:
        if not all(self.bodies) or all(map(_is_a_question, self.bodies)):
            return "inputs"
        if (
            not self.disputed
            and self.header.endswith(":")
            and cues.INPUTS_FOLLOW.search(self.header)
        ):
            return "inputs"
        if cues.asks(self.rest) and not self.asked and not self.appeals:
            return self._role_before_a_question()
        if all(self.own) and not self.by_speakers and cues.WHICH_IS_BETTER.search(self.lead):
            return self._role_in_a_choice()
        if self.marked:
            if not self._marks_answers():
                return "inputs"
            return "likely" if self._may_be_a_series() else "answers"
        if not all(self.own) or self._names_inputs():
            return "inputs"
        if self.disputed and self.lead.strip():
            return "answers"
        return self._undisputed_role()

    def _role_before_a_question(self) -> Role:
        """What stands between a problem's opening and its question is usually more of it."""
        if not self.given or cues.CHOICE.search(self.rest) or cues.TOTAL.search(self.rest):
            return "inputs"
        if self.marked and self.given > 1 and all(map(cues.OPENS_WITH_A_FIGURE.match, self.bodies)):
            return "answers"
        return "unsure" if self.marked or self.disputed or self.by_speakers else "inputs"

    def _role_in_a_choice(self) -> Role:
        """Under "which is cheaper?", items with terms of their own are the things compared."""
        if self.given > 1 and not any(map(_WORD.search, self.bodies)):
            return "likely"
        return "unsure" if self.given > 2 else "inputs"

    def _marks_answers(self) -> bool:
        if not any(self.own):
            return bool(self.given) and self.asked
        if not self.given and cues.CHOICE.search(self.lead):
            return False
        if self.asked or self.disputed:
            return bool(self.given or self.worked or cues.wants_a_figure(self.lead))
        bare = all(map(cues.OPENS_WITH_A_FIGURE.match, self.bodies))
        return self.worked or (all(self.own) and self.given > (0 if bare else 1))

    def _may_be_a_series(self) -> bool:
        """Invoices to add up, or cash flows by year, are numbered just as answers are."""
        if self.disputed or self.worked or not all(self.own):
            return False
        adds_them_up = self.given < 2 and cues.TOTAL.search(self.lead)
        return bool(adds_them_up or cues.POINTS_AT_A_LIST.search(self.lead))

    def _names_inputs(self) -> bool:
        names = []
        for item, (first, *_) in zip(self.items, self.own, strict=True):
            if self.text[first.end : first.end + 1] == ":" and not item.label.isalpha():
                return True  # "2023: $1.2M"
            counted = None if first.unit or item.label else _COUNTED.match(self.text, first.end)
            is_named = item.label.replace(" ", "").isalpha()
            before = item.label if is_named else self.text[item.start : first.start]
            names.append(before.strip(" -*•") + (counted[0] if counted else ""))
        named = sum(map(cues.names_input, names))
        if self.by_speakers and named * 2 < len(names):
            return False
        units = {numbers[0].unit for numbers in self.own if len(numbers) == 1} - {""}
        count_one_thing = len({name.split()[-1] for name in names if name.split()}) == 1 and all(
            names
        )
        return len(units) > 1 or (named * 2 >= len(names) and not count_one_thing)

    def _undisputed_role(self) -> Role:
        if self.given < 2 and cues.TOTAL.search(self.lead):
            return "unsure" if self.by_speakers else "inputs"
        if cues.CHOICE.search(self.lead) and not cues.wants_a_figure(self.lead):
            return "inputs"
        if self.by_speakers and (self.given or self.asked):
            is_a_budget = cues.TOTAL.search(self.lead) and all(map(cues.TEAM.match, self.labels))
            return "likely" if is_a_budget or cues.SHARED_OUT.search(self.lead) else "answers"
        if not self.asked:
            terse = all(len(body.split()) < 4 for body in self.bodies)
            return "unsure" if self.given > 1 and (terse or self.worked) else "inputs"
        if not (self.given and self._look_like_answers()):
            return "unsure"
        is_named = any(label[:1].isalpha() for label in self.labels)
        return "likely" if is_named or self._may_be_a_series() else "answers"

    def _look_like_answers(self) -> bool:
        """For a list under a question, where no label is known to be a person or an input."""
        if not any(label[:1].isalpha() for label in self.labels):
            return not self.worked and all(map(cues.OPENS_WITH_A_FIGURE.match, self.bodies))
        sizes = [abs(numbers[-1 if self.worked else 0].value) for numbers in self.own]
        close = max(sizes) <= min(sizes) * _SPREAD
        if self.given < 2:
            return close and self.own[0][0].unit == "%"
        personal = all(label.istitle() for label in self.labels)
        return close or (personal and not cues.TOTAL.search(self.lead))


def _is_a_question(body: str) -> bool:
    return cues.asks(body) and len(body.split()) > 2 and "=" not in body and not body[0].isdigit()
