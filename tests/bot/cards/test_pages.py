from datetime import UTC, datetime
from html import escape
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.cards.card import Span, bold, line, plain_text
from bot.cards.details import debate, details
from bot.cards.listing import entry_line, outcome_label
from bot.cards.pages import paginate
from bot.cards.status import progress_line
from engine.base_verdict import Absence
from engine.marge.verdict import ClaimOutcome, ClaimVerdict, Judgement
from engine.models.base import Cause
from engine.progress import Progress, Stage, Wait
from engine.truemad.verdict import CalculationOutcome
from locales.translator import LANGUAGES, Translator
from storage.history import Entry
from tests.bot.cards.overloaded import overloaded
from tests.bot.cards.samples import samples
from tests.verdicts import calculation, claim

EN = Translator("en")
SPANS = st.builds(Span, st.text("ab &<😀", max_size=150), st.sampled_from(["plain", "bold"]))


def sent_size(page):
    """UTF-16 units once it is escaped and its links are written out."""
    urls = "".join(span.url or "" for spans in page for span in spans)
    return len(escape(plain_text(page) + urls, quote=False).encode("utf-16-le")) // 2


def characters(lines):
    return [(each, span.style) for spans in lines for span in spans for each in span.text]


@given(st.lists(st.lists(SPANS, max_size=3).map(tuple), max_size=8), st.integers(60, 300))
def test_pages_fit_and_lose_no_text_or_style(lines, limit):
    pages = paginate(lines, limit)
    assert max(map(sent_size, pages)) <= limit
    assert [each for page in pages for each in characters(page)] == characters(lines)


def test_a_long_line_is_split_between_words():
    pages = paginate([line("word " * 1000)])
    assert len(pages) > 1
    assert {word for page in pages for word in plain_text(page).split()} == {"word"}


def test_a_heading_stays_with_its_paragraph():
    lines = [line("a" * 50), (), line(bold("Title")), line("b" * 40)]
    assert paginate(lines, 100) == [lines[:1], lines[2:]]


def test_the_longest_details_fit_slack():
    for verdict in overloaded("<&> 😀 " * 60):
        for page in paginate([*details(verdict, EN), *debate(verdict, EN)]):
            assert 0 < sent_size(page) <= 2500


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_verdict_has_details_and_a_debate(language):
    for verdict in [*samples(language).values(), ClaimVerdict(text="x", outcome="disputed")]:
        for lines in (
            details(verdict, Translator(language)),
            debate(verdict, Translator(language)),
        ):
            assert lines[0]
            assert lines[-1]


def test_details_show_replies_under_their_argument():
    text = plain_text(details(claim(), EN))
    order = [text.index(each) for each in ("#1 Delivery", "↳ #4", "#2 A free", "#3 Prices", "↳ #5")]
    assert order == sorted(order)
    assert "weight 0.95, 0.62 after replies" in text


def test_details_trace_inputs_and_work_each_step():
    text = plain_text(details(calculation(), EN))
    assert "commission rate: 19% (from the text: 19%)" in text
    assert "1. commission: 1,890 × 19% = 359.10" in text


def test_the_debate_says_who_advised_whom_and_what_came_of_it():
    text = plain_text(debate(calculation(), EN)).replace("\xa0", " ")
    assert "model-a → model-c: The question is about a unit sold" in text
    assert "Accepted: I divided by the wrong count." in text
    assert "model-c: 627.80 ₽ → 713.41 ₽" in text


def test_the_debate_gives_each_models_own_view():
    seats = [Judgement(model="model-a", side="for"), Judgement(model="model-b", side=None)]
    text = plain_text(debate(claim(judgements=seats), EN))
    assert "model-a\nTakes the claim to be true" in text
    assert "model-b\nIs not sure either way" in text


def test_a_merged_argument_is_credited_to_each_author():
    speeches = plain_text(debate(claim(), EN)).split("\n\n")
    assert [each.split("\n")[0] for each in speeches if "#1 For" in each] == ["model-a", "model-b"]


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_stage_outcome_and_cause_has_words(language):
    t = Translator(language)
    for stage in (*get_args(Stage), *get_args(Wait)):
        assert "0" not in progress_line(Progress(stage=stage), t)
    for stage in get_args(Stage):
        assert "7" in progress_line(Progress(stage=stage, done=7, total=9, round=2), t)
    outcomes = {*get_args(ClaimOutcome), *get_args(CalculationOutcome)}
    assert len({outcome_label(outcome, t) for outcome in outcomes}) == len(outcomes)
    missing = [Absence(model=cause, cause=cause) for cause in get_args(Cause)]
    text = plain_text(details(claim(missing=missing), t))
    assert all(f"{cause} (" in text for cause in get_args(Cause))


def test_a_history_entry_is_one_short_line():
    entry = Entry(7, "false", "Two\nlines " * 50, datetime(2026, 3, 15, tzinfo=UTC))
    text = plain_text([entry_line(entry, EN)])
    assert text.startswith("7. ❌ False · Two lines")
    assert text.endswith("… · Mar 15, 2026")
    assert len(text) < 130
