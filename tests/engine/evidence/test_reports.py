"""Reports laid out as marketplaces, 1C and pivot tables save them."""

import pytest

from engine.evidence.formats.read import read
from engine.evidence.formats.unpack import decoded
from tests.engine.evidence.test_tables import refusal, tables

HEADER = "Товар;Штук;Сумма\n"
GOODS = "Худи;2;3780\nКепка;3;1500\nШарф;1;700\n"
GROUPED = "Казань;5;5280\nХуди;2;3780\nКепка;3;1500\nТула;1;700\nШарф;1;700\n"


def column(table, heading):
    return [row[table.columns.index(heading)].number for row in table.rows]


@pytest.mark.parametrize(
    "body",
    [
        "Как в карточке;Сколько заказали;В ценах продавца\nИтого и среднее;6;5980\n" + GOODS,
        GOODS + "За декабрь;;5980\n",
        GOODS + "Итого;6;5980\nВ среднем;2;1993,33\n",
        GROUPED + "Итого;6;5980\n",
        "Общий итог;6;5980\nРоссия;6;5980\n" + GROUPED,
    ],
)
def test_descriptions_groups_and_summaries_are_not_data(body):
    (table,) = tables(HEADER + body)
    assert column(table, "Сумма") == [3780, 1500, 700]


@pytest.mark.parametrize(
    "body",
    [
        "Худи;1;1890\nХуди;1;1890\nХуди;2;3780\n",
        "Худи;1;100\nКепка;5;200\nШарф;1;300\nПлед;2;600\n",
        GOODS + "Средний короб;9;40\n",
    ],
)
def test_rows_that_only_look_like_summaries_stay(body):
    (table,) = tables(HEADER + body)
    assert len(table.rows) == body.count("\n")


def test_subtotals_that_cannot_be_told_from_data_are_named():
    body = "Худи;2;3780\nКепка;3;1500\nКазань;5;5280\nШарф;1;700\nТула;1;700\nИтого;6;5980\n"
    assert refusal("csv", (HEADER + body).encode()) == ("source.subtotals", {"row": 7})


def test_a_header_of_two_rows_with_numbered_columns():
    (table,) = tables(
        "Отчёт о реализации\n\n"
        "№;Товар;Код;Цена;Реализовано;;Возвращено;\n;;;;Штук;Сумма;Штук;Сумма\n1;2;3;4;5;6;7;8\n"
        "1;Худи;HD;1890;2;3780;1;1890\n2;Кепка;KP;500;3;1500\nИтого;;;;5;5280;1;1890\n"
    )
    assert column(table, "Реализовано, Сумма") == [3780, 1500]
    assert column(table, "Возвращено, Сумма") == [1890, None]


def test_one_bad_byte_spoils_one_letter_only():
    (table,) = read("csv", (HEADER + GOODS).encode().replace("Ш".encode(), b"\xff")).tables
    assert column(table, "Сумма") == [3780, 1500, 700]
    assert decoded(b"") == ""
