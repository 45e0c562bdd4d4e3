"""Verdicts that no panel would give, to hold the limits that are promised for any verdict."""

from typing import get_args

from engine.base_verdict import Absence, Change, Revision
from engine.evidence.types import Citation, SourceNote
from engine.marge.verdict import Assumption, Flip, Reservation
from engine.notice import notice
from engine.truemad.verdict import (
    Advice,
    Input,
    Position,
    PricedAssumption,
    Reading,
    Round,
    Sheet,
    Step,
)
from tests.verdicts import answer, argument, calculation, claim

HUGE = "-123456789012345.678"


def _burdens(text, change):
    problem = notice("storage.exists", path=text)
    return {
        "id": 10**9,
        "text": text,
        "missing": [Absence(model=f"{n}{text}", cause="unreadable") for n in range(6)],
        "notices": [notice("storage.exists", path=f"{n}{text}") for n in range(5)],
        "sources": [SourceNote(title=text, kind="file", problem=problem)] * 5
        + [SourceNote(title=text, kind="picture", transcript=text)] * 5,
        "revision": Revision(
            of=10**9, author=text, changes=[change] * 9, outcome_before="true", value_before="0.9"
        ),
    }


def overloaded_claim(text, outcome="leans_true", parts=0):
    source = Citation(title=text, url="https://example.com/?" + "a&" * 400, date=text, quote=text)
    arguments = [
        argument(
            str(n),
            ("for", "against")[n % 2],
            text,
            parent=str(n % 9) if n >= 9 else None,
            models=[text] * 3,
            source=source if n > 1 else None,
        )
        for n in range(24)
    ]
    ids = [each.id for each in arguments]
    return claim(
        outcome=outcome,
        arguments=arguments,
        reservations=list(get_args(Reservation)),
        forecast=True,
        field="tax",
        unscored=[text] * 3,
        assumptions=[Assumption(text=text, arguments=ids, why="source_disagrees", settled_by=text)]
        * 3,
        flip=Flip(action="strike", arguments=ids),
        parts=[overloaded_claim(text) for _ in range(parts)],
        **_burdens(text, Change(action="reweighed", subject="1", before="0.9", after="0.1")),
    )


def overloaded_calculation(text, outcome="majority", equal=False):
    reading = Reading(label=text, value=HUGE, unit=text)
    everyone = [Position(agent=f"{n}{text}", model=f"{n}", value=HUGE, unit=text) for n in range(6)]
    advice = Advice(source=text, target=text, text=text, response="partly", why=text)
    sheet = Sheet(
        inputs=[Input(name="x", label=text, value=HUGE, unit=text, origin="assumed")] * 5,
        steps=[Step(name="y", label=text, formula="x*" * 200 + "x", value=HUGE, unit=text)],
        assumptions=[text] * 5,
    )
    return calculation(
        outcome=outcome,
        value=HUGE,
        unit=text,
        label=text,
        sheet=sheet,
        answers=[answer(text, HUGE, "other_reading", reason=text, unit=text)] * 10,
        assumptions=[
            PricedAssumption(text=text, taken=reading, other=reading, effect="0", equal=equal)
        ]
        * 5,
        questions=[text] * 4,
        independent=1,
        dissent=everyone[4:],
        rounds=[Round(advice=[advice] * 3, positions=everyone)] * 5,
        **_burdens(text, Change(action="input", subject=text, before=HUGE, after="1", unit=text)),
    )


def overloaded(text):
    return [
        overloaded_claim(text),
        overloaded_claim(text, "unreliable"),
        overloaded_claim(text, parts=5),
        overloaded_calculation(text),
        overloaded_calculation(text, equal=True),
        overloaded_calculation(text, "split"),
    ]
