import unicodedata

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from sqlite_utils import Database

from engine.marge.verdict import ClaimVerdict
from storage import chats, erase, history, migrations


def history_of(*texts, chat="ours"):
    db = Database(memory=True)
    migrations.history.apply(db)
    add(db, chat, *texts)
    return db


def add(db, chat, *texts):
    for text in texts:
        history.save(db, chat, "author", ClaimVerdict(text=text, outcome="true"))


def found(db, words, chat="ours", **filters):
    return [entry.text for entry in history.page(db, chat, history.Query(words, **filters), 10)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Ёлки дорожают", "елка"),
        ("Учет возвратов", "учёт возврата"),
        ("Скидки окупаются", "СКИДОК"),
        ("Продавец платит комиссию", "комиссии продавцов"),
        ("Ставка по кредиту", "кредит"),
        ("Цена выросла", "цены"),
        ("Маржа упала", "маржи"),
        ("Рост цен", "ценами"),
        ("Новый заказ", "заказов"),
        ("Комиссия маркетплейса", "маркетплейс"),
        ("Сломан замок", "замо\u0301к"),
        ("Чёрный чай", unicodedata.normalize("NFD", "чёрный чай")),
        ("Интернет-магазины растут", "магазин"),
        ("Free deliveries raised sales", "delivery raises"),
        ("Ozon's commission is 19%", "ozon 19%"),
        ("Wildberries’ fees", "«wildberries»"),
        ("Cats and dogs", '"dogs" AND cats*'),
    ],
)
def test_a_word_is_found_in_any_form(text, words):
    assert found(history_of(text, "Something else", "Что-то другое"), words) == [text]


def test_all_words_must_be_there_and_filters_apply():
    db = history_of("Free delivery", "Free returns", "Free delivery, free returns")
    assert found(db, "delivery free") == ["Free delivery, free returns", "Free delivery"]
    assert found(db, "returns", outcome="true", kind="claim")
    assert not found(db, "returns", outcome="leans_true")
    assert not found(db, "returns", kind="calculation")


ANY_TEXT_DB = history_of("Ours alone")
add(ANY_TEXT_DB, "theirs", "Their secret")


@given(st.text(st.characters()) | st.text('"*:^()-+{} ORANDTsecrt'))
@example('x" OR words:"secret')
@example("secret \x00 \ud800")
@example("word " * 20_000)
def test_any_text_is_a_query_and_stays_in_its_chat(words):
    assert found(ANY_TEXT_DB, words) in ([], ["Ours alone"])


def test_search_follows_a_chat_that_moves_and_forgets_what_is_deleted():
    db = history_of("Free delivery", "Free returns")
    chats.move(db, "ours", "new")
    erase.verdict(db, "new", 1)
    assert found(db, "free") == []
    assert found(db, "free", chat="new") == ["Free returns"]
