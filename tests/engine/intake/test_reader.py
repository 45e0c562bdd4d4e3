import json
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.intake.reader import read, with_offers
from engine.notice import ArbiterError
from engine.request import Request
from tests.bench.reading import TEXT_PIECES

CASES = Path(__file__).parents[2] / "cases"
RUN_ON = ("hoodie-run-on", "markup")


def cases(name):
    return [json.loads(line) for line in (CASES / name).read_text("utf-8").splitlines()]


CALCULATIONS = {case["id"]: case for case in cases("calculations.jsonl")}


@pytest.mark.parametrize("name", CALCULATIONS)
def test_sample_calculations(name):
    case = CALCULATIONS[name]
    intake = read(Request(text=case["text"]))
    assert (intake.kind, intake.run_on) == ("calculation", name in RUN_ON)
    if intake.run_on:
        pointed = [("", n) for n in intake.numbers if str(n.value) in case["answers"]]
        intake = with_offers(intake, pointed)
    assert [str(offer.number.value) for offer in intake.offers] == case["answers"]
    for offer in intake.offers:
        assert offer.number in intake.numbers
        assert offer.number.text not in intake.problem


@pytest.mark.parametrize("case", cases("claims.jsonl"))
def test_sample_claims(case):
    assert read(Request(text=case["text"])).kind == "claim"


def test_a_slip_belongs_to_the_answer_that_made_it():
    wrong, right = read(Request(text=CALCULATIONS["slip"]["text"])).offers
    assert [(s.expression, s.stated, s.actual) for s in wrong.slips] == [
        ("1500 - 1090 - 157 - 74 - 102", 177, 77)
    ]
    assert right.slips == ()


@pytest.mark.parametrize("name", CALCULATIONS)
def test_pasted_text_reads_like_typed_text(name):
    text = CALCULATIONS[name]["text"]
    pasted = text.replace("\n", "\r\n").replace(" ", "\u00a0").replace("1", "１\u200b")
    assert read(Request(text="\ufeff" + pasted)) == read(Request(text=text))


def test_the_language_of_the_reply_does_not_change_how_numbers_are_read():
    intake = read(Request(text="How much is 1,500 a day for 3 days?", language="ru"))
    assert (intake.language, intake.numbers[0].value) == ("ru", Decimal(1500))


def test_every_answer_gets_a_label_of_its_own():
    answers = ("5", "A: 6", "Bob: 7", "Bob: 8", " ", "Answer: 9")
    intake = read(Request(text="2 + 3?", answers=answers))
    assert [offer.label for offer in intake.offers] == ["B", "A", "Bob", "Bob 2", "C"]
    assert [offer.number.value for offer in intake.offers] == [5, 6, 7, 8, 9]


def test_an_answer_that_a_model_points_at_keeps_its_working():
    intake = read(Request(text="12 * 30 = 360, 360 * 12 = 4230"))
    intake = with_offers(intake, [("me", intake.numbers[-1])] * 2)
    (offer,) = intake.offers
    assert (offer.label, offer.slips[0].actual, intake.run_on) == ("me", 4320, False)
    assert "4230" not in intake.problem


def test_too_many_answers_in_the_text_are_refused():
    listed = " ".join(f"{letter}) {index}" for index, letter in enumerate("abcdefghijk"))
    with pytest.raises(ArbiterError, match="too_many_answers"):
        read(Request(text=f"What is 2 + 3? {listed}"))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(TEXT_PIECES), max_size=25).map("".join) | st.text())
def test_any_text_is_read(text):
    intake = read(Request(text=text, answers=(text,)))
    labels = [offer.label for offer in intake.offers]
    assert len(set(labels)) == len(labels)
    assert all(intake.text[n.start : n.end] == n.text for n in intake.numbers)
