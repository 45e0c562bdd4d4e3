import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.cards.card import plain_text
from bot.cards.summary import summary
from engine.marge.contest import strike
from engine.marge.verdict import Flip, Obstacle
from engine.truemad.verdict import Round
from locales.translator import LANGUAGES, Translator
from tests.bot.cards.overloaded import overloaded, overloaded_calculation, overloaded_claim
from tests.bot.cards.samples import samples
from tests.engine.marge.trees import flat, weighed
from tests.verdicts import CITATION, answer, argument, calculation, claim, positions

LONG = "Очень длинный довод & <b>ещё</b>\nс новой строки " * 30


def card(verdict, language="en"):
    return plain_text(summary(verdict, Translator(language))).replace("\xa0", " ")


def sample(name, language="en"):
    return card(samples(language)[name], language)


@pytest.mark.parametrize(
    ("name", "first_line"),
    [
        ("leaning", "🟢 Leans true"),
        ("false", "❌ The panel finds this false"),
        ("sourced", "✅ The panel finds this true, according to “Delivery survey”"),
        ("incomplete", "⚠️ Panel incomplete · 🟢 Leans true"),
        ("opinion", "❓ Not checkable: a matter of opinion"),
        ("several", "📋 3 claims, each with its own verdict"),
        ("none", "❌ None of these: the panel gets 713.41 ₽ (per unit sold)"),
        ("majority", "✅ Answer A matches: the panel gets 713.41 ₽ (per unit sold)"),
        ("both", "⚖️ It depends: 713.41 ₽ (per unit sold) or 627.80 ₽ (per order shipped)"),
        ("assumed", "❓ Provisionally 713.41 ₽ (per unit sold)"),
        ("split", "⚖️ No agreement: 713.41 ₽ or 627.80 ₽ or −12.50 ₽"),
        ("words", "✅ It matches: the panel gets Friday"),
        ("unreliable_sum", "⚠️ Unreliable: no verdict from these models"),
    ],
)
def test_the_verdict_is_the_first_line(name, first_line):
    assert sample(name).splitlines()[0] == first_line


@pytest.mark.parametrize(
    ("forecast", "source", "advice"),
    [(False, None, "look for a source"), (False, CITATION, "compare"), (True, None, "watch")],
)
def test_a_point_with_no_test_of_its_own_gets_advice_that_fits(forecast, source, advice):
    verdict = weighed(flat(("for", 0.8)))
    verdict.forecast, verdict.arguments[0].source = forecast, source
    assert f"(#1). To settle it: {advice}" in card(verdict)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("leaning", "Why: #1 Delivery fees"),
        ("leaning", "weight 0.95, 0.62 after replies · model-a, model-b · rebuttal #4"),
        ("leaning", "Against: #3 Prices must rise"),
        ("leaning", "Prices stay the same (#1, #3). To settle it: a two-week A/B test."),
        ("leaning", "Without #1 it would be disputed."),
        ("leaning", "Not firm: not every model agrees."),
        ("false", "Why: #3"),
        ("false", "general models’ memory"),
        ("one_model", "one model played every role; it is a forecast"),
        ("one_model", "after replies · economist"),
        ("incomplete", "No answer from model-c (timed out)."),
        ("incomplete", "1 argument could not be scored"),
        ("opinion", "Next step: Name what to measure"),
        ("sourced", f"According to Delivery survey (Mar 14, 2026): “{CITATION.quote}”"),
        ("sourced", "model-c · from memory"),
        ("sourced", "Read from the picture: “Delivery: 0 ₽ from 1 500 ₽”"),
        ("sourced", "scan.pdf"),
        ("several", "(from memory: ask a specialist)"),
        ("contested", "Before: True → now: Leans true"),
        ("contested", "#6 Ours is free already. (weight 0.20 · added by Ann)"),
        ("none", "1,890 (price) − 620 (purchase) − 359.10 (commission)"),
        ("none", "✗ A: 412 ₽ — leaves out returns"),
        ("none", "or 627.80 ₽ (per order shipped), difference −85.61 ₽"),
        ("none", "3 of 3 solutions agree, 2 before the debate"),
        ("majority", "Outvoted: 627.80 ₽ (model-c)"),
        ("majority", "1890 * 0.19 is 359.1, not 395"),
        ("majority", "2 of 3 solutions agree"),
        ("assumed", "Please say: What does a return cost?"),
        ("assumed", "Assumed: return delivery = 50 ₽"),
        ("changed", "returns 12% → 35%\nBefore: 729.50 ₽ → now: 713.41 ₽"),
    ],
)
def test_a_card_shows(name, text):
    assert text in sample(name)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("unreliable", "Why:"),
        ("unreliable", "on this side"),
        ("unreliable_sum", "✗"),
        ("unreliable_sum", "agree"),
        ("split", "✗"),
        ("sourced", "Ask a lawyer"),
        ("majority", "came round"),
        ("changed", "agree"),
        ("leaning", "%"),
        ("contested", "%"),
    ],
)
def test_a_card_does_not_claim(name, text):
    assert text not in sample(name)


def test_russian_numbers_and_dates():
    assert "1 890 (цена) − 620 (закуп) − 359,10" in sample("none", "ru")
    assert "14 мар. 2026" in sample("sourced", "ru")


@pytest.mark.parametrize("language", LANGUAGES)
def test_only_arguments_are_numbered_with_a_hash(language):
    text = sample("leaning", language)
    assert text.endswith(" 42")
    assert set(re.findall(r"[#№]\s?(\d+)", text)) <= set("12345")


def test_the_losing_side_is_shown_however_many_outweigh_it():
    many = [argument(str(n), "for", LONG) for n in range(1, 9)]
    text = card(claim(arguments=[*many, argument("9", "against", "The one objection.", 0.05)]))
    assert "Against: #9 The one objection." in text


def test_roles_of_one_model_are_neither_independent_nor_said_to_give_way():
    alone = [each.model_copy(update={"model": "solo"}) for each in positions("1", "1", "1")]
    text = card(calculation(models=["solo"], independent=1, rounds=[Round(positions=alone)]))
    assert "One model played every role" in text
    assert "came round" not in text


@pytest.mark.parametrize(("alone", "warned"), [(0, True), (1, True), (2, False), (3, False)])
def test_a_warning_comes_where_no_majority_got_there_alone(alone, warned):
    text = card(calculation(independent=alone))
    assert ("reached this alone" in text, "before the debate" in text) == (warned, alone == 2)


def test_an_answer_that_misses_its_own_method_says_what_that_gives():
    verdict = calculation()
    verdict.answers[0].by_own_method = "751.046"
    assert "leaves out returns; its own method gives 751.05 ₽" in card(verdict)


def test_a_recent_claim_holds_according_to_its_source_even_if_memory_weighs_more():
    verdict = claim(needs_source=True)
    verdict.arguments[2].source = CITATION
    assert card(verdict).startswith("🟢 Leans true, according to “Delivery survey”")
    assert CITATION.quote in card(verdict)


def test_a_missing_input_is_asked_for():
    verdict = calculation(outcome="split", value=None, questions=["What is the rate?"])
    assert card(verdict).startswith("❓ Not enough to go on")
    assert "Please say: What is the rate?" in card(verdict)


def test_several_matching_answers_are_named():
    answers = [answer("A", "1"), answer("B", "713", "matches"), answer("C", "700", "matches")]
    assert card(calculation(answers=answers)).startswith("✅ Answers B, C match")


def test_a_reweighing_flip_and_the_models_own_next_step():
    flip = Flip(action="reweigh", arguments=["1"], score=0.2)
    assert "With #1 weighted 0.20" in card(claim(flip=flip))
    obstacle = Obstacle(reason="private_data", next_step="Attach the March report.")
    assert "Attach the March report." in card(claim(outcome="not_checkable", obstacle=obstacle))


@pytest.mark.parametrize(
    ("url", "linked"), [(CITATION.url, True), ("javascript:void(0)", False), ("file:///a", False)]
)
def test_only_web_addresses_become_links(url, linked):
    verdict = claim()
    verdict.arguments[0].source = CITATION.model_copy(update={"url": url})
    urls = [span.url for line in summary(verdict, Translator("en")) for span in line if span.url]
    assert urls == ([url] if linked else [])


def test_an_overloaded_card_keeps_every_caveat():
    shared = ["Panel incomplete", "Before:", "No answer from", "Not read", "Read from the picture"]
    for text in [*shared, "Not firm", "tax claim", "could not be scored"]:
        assert text in card(overloaded_claim(LONG))
    for text in [*shared, "reached this alone", "Please say", "Assumed", "Outvoted"]:
        assert text in card(overloaded_calculation(LONG))


@pytest.mark.parametrize("language", LANGUAGES)
@settings(max_examples=8)
@given(word=st.text(max_size=12), times=st.sampled_from([1, 8, 200]))
def test_any_card_fits_a_phone_screen(language, word, times):
    for verdict in overloaded(word * times):
        lines = summary(verdict, Translator(language))
        assert len(plain_text(lines)) <= 900
        assert len(plain_text(lines).splitlines()) == len(lines)


def test_a_unanimous_card_names_the_rebuttal_once_and_lists_no_long_flip():
    rows = [*[("for", 0.8, model) for model in "aabbcc"], ("against", 0.2, "a")]
    text = plain_text(summary(weighed(flat(*rows), base_score=0.65), Translator("en")))
    assert text.count("rebuttal #7") == 1
    assert "at least 6 would have to fall." in text


def test_a_suggested_claim_is_quoted_and_not_asserted():
    obstacle = Obstacle(reason="opinion", next_step="Beige sells better")
    verdict = weighed([]).model_copy(update={"outcome": "not_checkable", "obstacle": obstacle})
    assert "Try checking: “Beige sells better”" in plain_text(summary(verdict, Translator("en")))


@pytest.mark.parametrize(("outcome", "shown"), [("leans_true", True), ("not_checkable", False)])
def test_a_revision_shows_a_balance_only_where_there_is_a_verdict(outcome, shown):
    assert ("Balance" in card(strike(claim(outcome=outcome), "2", "Ann"))) == shown


def test_arguments_are_shown_even_where_none_could_be_scored():
    update = {"outcome": "unreliable", "arguments": [], "assumptions": [], "flip": None}
    text = card(claim().model_copy(update=update | {"unscored": ["Ice floats on water."]}))
    assert "• Ice floats on water." in text
    assert "left out" not in text
