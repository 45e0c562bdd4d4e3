from xml.sax.saxutils import escape, unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.cards.card import Button, Card, Span, line, plain_text
from bot.slack.blocks import content
from bot.slack.markup import read, without_styles
from tests.fakes.slack.block_kit import Screen

TYPED = st.lists(st.sampled_from([*"<>&|*_ я\n", "&amp;", "&lt;", "<!here>", "<@U1>"])).map("".join)


@given(TYPED)
def test_typed_text_comes_back(text):
    assert read(escape(text), {}) == (text.strip(), ())


@pytest.mark.parametrize(
    ("sent", "text", "hidden"),
    [
        ("<https://a.example/?a=1&amp;b=2>", "https://a.example/?a=1&b=2", ()),
        ("<https://a.example/?a&amp;b|Q&amp;A>", "Q&A", ("https://a.example/?a&b",)),
        ("<http://Booking.com|Booking.com> grew", "Booking.com grew", ()),
        ("<http://a.example/fees|a.example/fees>", "http://a.example/fees", ()),
        ("<tel:1490000|1 490 000> <mailto:a@b.example|a@b.example>", "1 490 000 a@b.example", ()),
        ("<#C1|sales> <!here> <!subteam^S1|@devs> <@U1>", "#sales @here @devs @Ann", ()),
        ("a <b and c> d", "a <b and c> d", ()),
    ],
)
def test_tags(sent, text, hidden):
    assert read(sent, {"U1": "Ann"}) == (text, hidden)


def test_only_real_styles_are_removed():
    words = [
        {"type": "text", "text": "2*3*4 is "},
        {"type": "text", "text": "24 & more", "style": {"bold": True, "italic": True}},
    ]
    pasted = {"type": "rich_text_preformatted", "elements": [{"type": "text", "text": "a > b"}]}
    blocks = [{"elements": [{"type": "rich_text_section", "elements": words}, pasted]}]
    sent = "2*3*4 is *_24 &amp; more_*\n```a &gt; b```"
    assert without_styles(sent, blocks) == "2*3*4 is 24 &amp; more\na &gt; b"


SPANS = st.builds(
    Span,
    st.one_of(TYPED, st.sampled_from(["&" * 5000, "я" * 7000])),
    st.sampled_from(["plain", "bold", "italic", "code"]),
    st.sampled_from([None, "https://a.example", "slack://open", "https://a.example/" + "a" * 2900]),
)


@given(st.lists(st.lists(SPANS, max_size=4).map(tuple), max_size=6))
def test_any_card_is_within_the_limits(lines):
    row = [Button("x" * 200, "open:1")] * 30
    sent = content(Card([line("Verdict"), *lines], [row] * 30))
    screen, whole = Screen(sent["blocks"]), plain_text([line("Verdict"), *lines])
    assert not screen.pings
    assert screen.text == whole or (len(whole) > 12_000 and screen.text.endswith("…"))
    assert len(sent["text"].encode()) < 4000
    assert "<" not in sent["text"]
    assert whole.startswith(unescape(sent["text"]).removesuffix("…"))
