import pytest

from bot.chat.events import Message, Person, Place
from bot.chat.joiner import joined
from bot.chat.small_talk import is_small_talk


@pytest.mark.parametrize(
    ("first", "second", "full", "whole"),
    [
        ("the price is 18", "90 ₽", True, "the price is 1890 ₽"),
        ("комис", "сия 19%", True, "комиссия 19%"),
        ("цена 1", "890 ₽", False, "цена 1 890 ₽"),
        ("profit 713.", "41 a unit", False, "profit 713.41 a unit"),
        ("it costs 5.", "2. Fees rose", False, "it costs 5.\n2. Fees rose"),
        ("a 1\nb 12", "345 c", False, "a 1\nb 12\n345 c"),
        ("what is left", "A: 412", True, "what is left\nA: 412"),
    ],
)
def test_a_cut_paste_keeps_its_words_and_numbers(first, second, full, whole):
    sender = {"id": "1", "place": Place(chat="telegram:1"), "person": Person(id="telegram:1")}
    parts = [Message(text=first, cut=True, full=full, **sender), Message(text=second, **sender)]
    assert joined(parts).text == whole


@pytest.mark.parametrize("text", ["Thanks a lot!", "ок, понял", ":+1::skin-tone-2:", "ахаха", "…"])
def test_small_talk(text):
    assert is_small_talk(text)


@pytest.mark.parametrize("text", ["Great Wall is long", "ок, возвраты 35%", "2+2=5", "нет", "ok 5"])
def test_more_than_small_talk(text):
    assert not is_small_talk(text)
