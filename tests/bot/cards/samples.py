"""One verdict of every shape that a card has to show."""

from decimal import Decimal

from engine.base_verdict import Absence, Change, Revision
from engine.evidence.types import SourceNote
from engine.intake.types import Slip
from engine.marge.verdict import Obstacle
from engine.notice import notice
from engine.truemad.verdict import Position, Round
from tests.verdicts import CITATION, MODELS, answer, argument, calculation, claim, positions

# Any catalogue's entry will do as a notice.
NOTICE = notice("storage.queue_full", limit=5)


def claims(language):
    def make(**changes):
        return claim(language, **changes)

    firm = {"reservations": [], "agreeing": 3, "flip": None, "assumptions": []}
    sourced = make(outcome="true", field="legal", **firm)
    sourced.arguments[0].source = CITATION
    sourced.sources = [
        SourceNote(title=CITATION.title, url=CITATION.url, kind="link"),
        SourceNote(title="photo.png", kind="picture", transcript="Delivery: 0 ₽ from 1 500 ₽"),
        SourceNote(title="scan.pdf", kind="file", problem=NOTICE),
    ]
    alone = make(models=MODELS[:1], reservations=["one_model", "forecast"], forecast=True)
    for each in alone.arguments:
        each.models, each.roles = MODELS[:1], ["economist"]
    opinion = make(
        outcome="not_checkable", obstacle=Obstacle(reason="opinion"), arguments=[], **firm
    )
    added = Revision(
        of=41,
        author="Ann",
        changes=[Change(action="added", subject="6"), Change(action="struck", subject="7")],
        outcome_before="true",
        value_before="0.9",
    )
    contested = make(revision=added)
    contested.arguments.append(argument("6", "against", "Ours is free already.", 0.2, person="Ann"))
    return {
        "leaning": make(),
        "sourced": sourced,
        "false": make(outcome="false", field="medical", **firm),
        "disputed": make(outcome="disputed", flip=None),
        "one_model": alone,
        "incomplete": make(
            models=MODELS[:2],
            missing=[Absence(model="vendor/model-c", cause="timeout")],
            reservations=["members_missing"],
            unscored=["An argument without a score."],
        ),
        "opinion": opinion,
        "unreliable": make(outcome="unreliable", notices=[NOTICE]),
        "several": make(
            outcome="disputed", arguments=[], parts=[make(field="tax"), opinion, alone]
        ),
        "contested": contested,
    }


def calculations(language):
    def make(**changes):
        return calculation(language, **changes)

    slip = Slip(expression="1890 * 0.19", stated=Decimal(395), actual=Decimal("359.1"))
    both = make(answers=[answer("A", "713", "matches"), answer("B", "628", "other_reading")])
    both.assumptions[0].equal = True
    assumed = make(questions=["What does a return cost?"], answers=[])
    assumed.sheet.inputs[5].origin = "assumed"
    change = Change(action="input", subject="returns", before="12", after="35", unit="%")
    apart = positions("713.41", "627.8", "-12.5")
    friday = [Position(agent=each, model=each, value=None, conclusion="Friday.") for each in MODELS]
    no_sheet = {"value": None, "sheet": None, "assumptions": []}
    return {
        "none": make(),
        "majority": make(
            outcome="majority",
            agreeing=2,
            rounds=[Round(positions=positions("713.409091", "713.409091", "627.8"))] * 5,
            dissent=positions("0", "0", "627.8")[2:],
            answers=[answer("A", "713", "matches"), answer("B", "677", slips=[slip])],
        ),
        "both": both,
        "assumed": assumed,
        "split": make(outcome="split", dissent=apart, rounds=[Round(positions=apart)], **no_sheet),
        "words": make(
            conclusion="Friday.",
            independent=3,
            rounds=[Round(positions=friday)],
            answers=[answer("A", None, "matches", text="on Friday")],
            **no_sheet,
        ),
        "unreliable_sum": make(outcome="unreliable", notices=[NOTICE]),
        "changed": make(
            answers=[],
            revision=Revision(
                of=41, changes=[change], outcome_before="agreed", value_before="729.5"
            ),
        ),
    }


def samples(language):
    return claims(language) | calculations(language)
