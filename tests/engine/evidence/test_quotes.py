import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.evidence.links import links_in
from engine.evidence.quotes import cite
from engine.evidence.types import Citation, Passage

TERMS = Passage(
    "P1",
    "Terms",
    "The com-\nmission on «Basic  plan» is 19.5% of the price. It is impossible to return food.\n"
    "The fine is 1 500 roubles. Last year saw -5% growth in sales.\nStorage: 4%",
    url="https://example.org/terms",
    date="2026-03-01",
)
NEWS = Passage("P2", "News", "Тарифы на хранение вырастут с 1 марта.")


def test_a_citation_holds_the_sources_wording_and_origin():
    assert cite([TERMS], "P1", '"on "Basic plan" is 19.5%  of the price"') == Citation(
        title="Terms", url=TERMS.url, date=TERMS.date, quote="on «Basic plan» is 19.5% of the price"
    )


def test_a_word_broken_across_lines_is_found_and_quote_marks_stay_paired():
    assert cite([TERMS], "P1", "The commission on Basic plan").quote.endswith("«Basic plan»")


def test_a_whole_short_line_is_a_quote():
    assert cite([TERMS], "P1", "Storage: 4%").quote == "Storage: 4%"


def test_the_citation_names_the_passage_that_really_holds_the_quote():
    assert cite([TERMS, NEWS], "P1", "на хранение вырастут с 1 марта").title == "News"


@pytest.mark.parametrize(
    "quote",
    [
        "",
        "«»",
        "the price",
        "is 19.5%",
        "on Basic plan is 18.5% of the price",
        "on Basic plan is 195% of the price",
        "commission on Basic plan is 19",
        "5% of the price",
        "5% growth in sales",
        "return food. The fine is 1",
        "possible to return food",
        "The commission … of the price",
        "It is not possible to return food",
    ],
)
def test_invented_clipped_and_trivial_quotes_are_dropped(quote):
    assert cite([TERMS, NEWS], "P1", quote) is None


@given(st.text("ab1 .-«\n", max_size=60), st.integers(0, 30), st.integers(0, 60))
def test_whatever_is_cited_is_in_the_source(text, start, end):
    citation = cite([Passage("P1", "T", text)], "P1", text[start:end])
    assert citation is None or citation.quote in " ".join(text.split())


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("see https://a.example/x?y=1.", ["https://a.example/x?y=1"]),
        ("(https://a.example/Go_(game))", ["https://a.example/Go_(game)"]),
        ("[https://a.example](https://b.example)", ["https://a.example", "https://b.example"]),
        ("<https://a.example|label>, https://a.example!", ["https://a.example"]),
        ("«https://пример.рф/тарифы»", ["https://пример.рф/тарифы"]),
        ("по ссылке:www.a.example", ["https://www.a.example"]),
        ("Node.js, me@www.example, ftp://a.example, https://... and www...", []),
    ],
)
def test_links_are_found_without_the_punctuation_around_them(text, links):
    assert list(links_in(text)) == links
