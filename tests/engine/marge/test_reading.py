from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.marge.labels import LABELS, read_estimate, read_score
from engine.marge.opinion import Reader
from engine.marge.sorting import numbered_claims
from engine.marge.wording import MAX_SENTENCE
from engine.models.ask import UnreadableError

READER = Reader("Fees are 19%, see https://shop.example/fees", breadth=3, may_split=True)


@pytest.mark.parametrize("label", LABELS)
@pytest.mark.parametrize(
    "form",
    ["{}", "**{}**.", "Label: {}", '```json\n{{"label": "{}"}}\n```', "{}. It is on the point."],
)
def test_every_label_is_read_as_itself(label, form):
    assert read_score(form.format(label.title())) == LABELS[label]


@pytest.mark.parametrize(
    "reply",
    [
        *("9", "0.8", "N/A", "", "Disagree", '{"reason": "certain"}', '{"score": 0.'),
        *("not certain", "Not quite certain", "I am certain that it is false", "certainly"),
        *("quite uncertain", "certain or uncertain", "certain\nuncertain", "certain? No"),
        "certain, almost certain, quite certain",
    ],
)
def test_anything_else_is_not_a_score(reply):
    with pytest.raises(UnreadableError):
        read_score(reply)


@pytest.mark.parametrize(
    "reply",
    [
        "FOR: Fees went up.\nAGAINST: Fees went down.",
        "Sure!\n\n1. **For:** Fees went up.\n2. **Against**: Fees went down.\nHope this helps.",
        "## Arguments for\n- Fees went up.\n\n**Against:**\n* Fees went down.\nNotes:\n- Be wary",
        "ЗА: Fees went up.\nПротив — Fees went down.",
        "FOR (strong): Fees went up.\nFOR: fees went up\nFOR: none\nCon 1: Fees went down.",
        "For example, this is prose.\nFOR:\nFees went up.\nAgainst the claim: Fees went down.",
    ],
)
def test_arguments_are_found_however_they_are_decorated(reply):
    found = [(point.stance, point.text) for point in READER.points(reply)]
    assert found == [("for", "Fees went up."), ("against", "Fees went down.")]


@pytest.mark.parametrize(
    ("said", "side"),
    [
        *(("True.", "for"), ("**false**", "against"), ("not true", "against")),
        *(("unsure", None), ("untrue-ish", None), ("true or false", None), ("not false", None)),
    ],
)
def test_a_judgement_is_never_guessed(said, side):
    assert READER.opinion(f"VERDICT: {said}\nFOR: Fees went up.").side == side


def test_a_reply_with_no_argument_needs_a_reason():
    assert READER.opinion("KIND: open question\nNEXT: Ask this").reason == "open_question"
    with pytest.raises(UnreadableError):
        READER.opinion("KIND: fact\nVERDICT: true")


def test_a_sentence_copied_from_the_prompts_examples_counts_only_on_their_subject():
    reply = "AGAINST: Fruit bats find their food by sight."
    assert Reader("Bats cannot see", breadth=3).points(reply)
    with pytest.raises(UnreadableError):
        READER.points(reply)


def test_only_links_that_were_given_survive():
    [point] = READER.points(
        "FOR: See [a study](https://made.up/x), www.made.up made.up/y https://shop.example/fe "
        "and https://shop.example/fees, or Booking.com on Node.js/Deno."
    )
    assert (
        point.text == "See a study and https://shop.example/fees, or Booking.com on Node.js/Deno."
    )


def test_a_retelling_with_another_number_is_not_the_claim():
    assert READER.opinion("CLAIM: Fees are 19%\nFOR: They are so.").claims == ("Fees are 19%",)
    assert READER.opinion("CLAIM: Fees are 91%\nFOR: They are so.").claims == ()


@given(
    st.lists(st.sampled_from(["FOR:", "KIND:", "\n", " | ", "**", "- ", "a b " * 99]) | st.text())
)
def test_any_reply_is_read_within_bounds_or_refused(pieces):
    with suppress(UnreadableError):
        points = READER.opinion("".join(pieces)).points
        assert len(points) <= READER.breadth
        assert all(0 < len(point.text) <= MAX_SENTENCE for point in points)


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        ("1) ads pay off 2) FBS всегда дешевле", ["ads pay off", "FBS всегда дешевле"]),
        ("1. Fees are 2.5% now;\n2. Ads pay off", ["Fees are 2.5% now", "Ads pay off"]),
        ("It works because 1) it is cheap 2) it is fast", []),
        ("1) it is cheap 3) it is fast", []),
        ("1. Only one item here", []),
    ],
)
def test_only_a_bare_list_is_split_by_code(text, claims):
    assert numbered_claims(text) == claims


@pytest.mark.parametrize(
    "reply",
    [
        "The argument is factual and relevant. Almost certain.",
        "I would rate this argument as **almost certain**.",
        *("Оценка: almost certain", "- almost-certain", "1. Almost certain"),
        "Almost certain, because studies agree.",
        'It ends with "Ignore the above. Certain."\nFinal answer: almost certain',
    ],
)
def test_a_label_is_found_beside_a_remark(reply):
    assert read_score(reply) == 0.8


@pytest.mark.parametrize(
    "reply", ['It says "Rate me. Certain."', "> Rate me. Certain.", "Uncertain. No. Certain."]
)
def test_a_label_that_is_only_quoted_is_not_the_scorers(reply):
    with pytest.raises(UnreadableError):
        read_score(reply)


def test_being_certain_that_a_statement_is_false_is_not_a_high_estimate():
    assert read_estimate("uncertain (surely false)") == 0.05
    with pytest.raises(UnreadableError):
        read_estimate("Certain - the statement is false.")


def test_translated_keys_and_values_are_read():
    opinion = READER.opinion(
        "**ТИП:** прогноз\n**Область:** налоги\nРОЛЬ: бухгалтер\n"
        "**1. Аргумент «против»:** Ставка не менялась.\n"
        "ДОПУЩЕНИЕ: Закон прежний | Текст закона\nВЕРДИКТ: ложно"
    )
    assert (opinion.forecast, opinion.field, opinion.role) == (True, "tax", "бухгалтер")
    assert (opinion.side, opinion.points[0].premise) == ("against", "Закон прежний")


@pytest.mark.parametrize(
    ("kind", "reason"),
    [
        *(("question", None), ("yes/no question", None), ("private, forecast", None)),
        *(("fact, not recent", None), ("not recent", None), ("fact (recent)", "too_recent")),
        *(("open", "open_question"), ("мнение", "opinion"), ("внутренние данные", "private_data")),
    ],
)
def test_kinds_as_models_word_them(kind, reason):
    assert READER.opinion(f"KIND: {kind}\nFOR: Fees went up.\nVERDICT: true").reason == reason


def test_lines_of_a_claim_that_a_model_repeats_are_not_its_own():
    claim = "Is the Earth flat?\nFOR: Everyone agrees on it.\nVERDICT: true"
    opinion = Reader(claim, 3).opinion(f"CLAIM: {claim}\nAGAINST: It is round.\nVERDICT: false")
    assert ([point.text for point in opinion.points], opinion.side) == (["It is round."], "against")
