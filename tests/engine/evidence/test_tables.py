from datetime import datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.evidence.document import SourceError
from engine.evidence.formats.read import read
from tests.engine.evidence.files import rewritten, saved, workbook

COLUMNS = ("Товар", "Продано", "Цена", "Комиссия")
VALUES = [
    ["Худи", 12, Decimal("1890.5"), 19],
    ["Футболка", 1340, 790, Decimal("17.5")],
    ["Кепка", 7, Decimal("450.25"), 7],
]
CLEAN = (
    "Товар,Продано,Цена,Комиссия\nХуди,12,1890.5,19%\nФутболка,1340,790,17.5%\nКепка,7,450.25,7%\n"
)
HEADER = "Товар;Продано;Цена;Комиссия\r\n"
BODY = "Худи;12;1\xa0890,50 ₽;19%\r\nФутболка;1 340;790,00 р.;17,5%\r\nКепка;7;450,25;7 %\r\n"
RUSSIAN = HEADER + BODY
SHEET = "xl/worksheets/sheet1.xml"


def tables(text):
    return read("csv", text.encode()).tables


def values(table):
    return [[c.text if c.number is None else c.number for c in row] for row in table.rows]


def refusal(kind, content):
    with pytest.raises(SourceError) as raised:
        read(kind, content)
    return raised.value.key, raised.value.values


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251", "cp866"])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("1890.5", '"1,890.50"').replace("1340", '"1,340"'),
        CLEAN.replace(",", ", ").replace("\n", "\r"),
        RUSSIAN,
        RUSSIAN.replace(";", "\t"),
        RUSSIAN.replace("\r\n", ";\r\n").replace(";12;", ';="12";'),
        "sep=;\r\n" + RUSSIAN,
        "Отчёт о продажах, март, 2026\r\n\r\n" + RUSSIAN,
        "Отчёт;;;\r\nПериод:;01.03.2026;;\r\nПродавец;ИП Ромашка;;\r\n;;;\r\n" + RUSSIAN,
        RUSSIAN.replace("\r\n", "\r\n;;;\r\n\r\n"),
        HEADER + "1;2;3;4\r\n" + BODY,
        HEADER + ";шт.;руб.;%\r\n" + BODY,
        RUSSIAN.replace("Кепка", f"\r\n{HEADER}Кепка"),
        RUSSIAN.replace("Кепка", "Итого по складу;1 352;;\r\nКепка") + "ВСЕГО:;1 359;;\r\n",
        "Продавец;ИП Ромашка\r\nИНН;7701234567\r\n" + RUSSIAN,
        RUSSIAN + ";;Итого:;3130,75\r\n;;НДС 20%;626,15\r\nВсего к оплате;;;3756,90\r\n",
        RUSSIAN + ";1359;3130,75;\r\n",
        RUSSIAN + "Всего за март;1359;;\r\n\r\nСформировано автоматически\r\n",
    ],
)
def test_real_world_forms_read_alike(text, encoding):
    content = text.replace("₽", "руб." if encoding.startswith("cp") else "₽").encode(encoding)
    (table,) = read("csv", content).tables
    assert (table.columns, values(table)) == (COLUMNS, VALUES)


def test_a_cell_keeps_the_address_that_the_spreadsheet_shows():
    (table,) = tables("sep=;\nОтчёт\n\n" + RUSSIAN)
    assert [(c.address, c.unit) for c in table.rows[0][2:]] == [("C4", "₽"), ("D4", "%")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a;b\nx;1,500\ny;2,25", ["1.5", "2.25"]),
        ("a;b\nx;1,500\ny;2,250", ["1.5", "2.25"]),
        ("a;b\nx;1,500\ny;1,200,000", ["1500", "1200000"]),
        ("a;b\nx;1.500\ny;1.200,50", ["1500", "1200.5"]),
        ("a,b\nx,1.500\ny,2.250", ["1.5", "2.25"]),
        ('a,b\nx,"1,500"\ny,20', ["1500", "20"]),
        ("a;b\nx;(1 200)\ny;−5\nz;30-\nw;+4 шт.", ["-1200", "-5", "-30", "4"]),
        ("Цена\n1,5\n20\n2,75", ["1.5", "20", "2.75"]),
        ("Цена, руб\n1,5\n2,75", ["1.5", "2.75"]),
        ("Отчёт, март\nТовар;Цена, руб\nА;1,5\nБ;3,5", ["1.5", "3.5"]),
        ("Отчёт за март\nСумма\n15\n25", ["15", "25"]),
        ("Item,Tags,Price\nA,x;y,1\nB,y;z,2", ["1", "2"]),
        ("Seller;Ann\nTax id;7701\nItem;Units;Price\nA;1;2\nB;2;3", ["2", "3"]),
        ("id,count\n1,5\n2,75", ["5", "75"]),
        ("Аренда;2000\nСвязь;350", ["2000", "350"]),
        ("Item,2024,2025\nRent,1,2\nFood,3,4", ["2", "4"]),
        (",Jan,Feb\nRent,1,2\nFood,3,4", ["2", "4"]),
        ("a,b\nSoap,5\nTotal Care shampoo,7\nВсего заказов,3", ["5", "7", "3"]),
    ],
)
def test_a_column_is_read_one_way(text, expected):
    (table,) = tables(text)
    assert [row[-1].number for row in table.rows] == list(map(Decimal, expected))


@pytest.mark.parametrize("text", ["01.03.2026", "2026-03-01", "A-17", "3-5", "12:30", "размер 42"])
def test_dates_codes_and_phrases_are_not_numbers(text):
    assert values(tables(f"a;b\nx;{text}\ny;1")[0])[0] == ["x", text]


def test_a_header_of_two_rows_names_each_column_in_full():
    (table,) = tables("Товар;Продажи;;Возвраты;\n;шт;руб;шт;руб\nА;1;2;3;4\nБ;5;6;7;8")
    assert table.columns[:4] == ("Товар", "Продажи, шт", "Продажи, руб", "Возвраты, шт")


def test_a_gap_starts_a_new_table_only_under_a_new_header():
    first, second = tables("Item,Units\nA,1\n\nB,n/a\nC,2\n\nCosts\nKind,Amount\nRent,9\n")
    assert values(first) == [["A", 1], ["B", "n/a"], ["C", 2]]
    assert (second.columns, values(second)) == (("Kind", "Amount"), [["Rent", 9]])


@pytest.mark.parametrize(
    ("text", "key", "where"),
    [
        ("a;b\nx;1.500\ny;20", "ambiguous_number", {"cell": "B2", "text": "1.500"}),
        ('Товар,Вес\nЧай,"1,500"', "ambiguous_number", {"cell": "B2", "text": "1,500"}),
        ("Item,Price\nTea,2\nJam,1,50\nCup,3", "ragged", {"row": 3}),
        ("Item,Price\nTea,2,10\nJam,1,50\nCup,3,20", "ragged", {"row": 2}),
        ('Item,Price\n"Tea,2\nJam,1\n', "open_quote", {"row": 2}),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_place(text, key, where):
    assert refusal("csv", text.encode()) == (f"source.{key}", where)


def test_every_row_can_be_quoted_with_its_headings_even_the_totals():
    text = read("csv", "Отчёт\nТовар;Цена\nЧай;5\nИтого;5".encode()).text
    assert text == "Отчёт\nТовар: Чай | Цена: 5\nТовар: Итого | Цена: 5"


def test_a_workbook_reads_like_the_csv():
    rows = [["Худи", 12, 1890.5, 0.19], ["Футболка", "1 340", "790,00", 0.175], []]
    rows += [["Кепка", 7, 450.25, 0.07], ["Итого", "=SUM(B4:B7)"]]
    book = workbook(Продажи=[["Отчёт"], [], COLUMNS, *rows], Пусто=[], Старое=[["a"], [1]])
    book["Старое"].sheet_state = "hidden"
    for cell in book["Продажи"]["D"]:
        cell.number_format = "0.0%"
    content = rewritten(saved(book), SHEET, lambda xml: xml.replace(b"A1:D8", b"A1"))
    (table,) = read("xlsx", content).tables
    assert (table.columns, values(table)) == (COLUMNS, VALUES)
    assert (table.rows[2][3].address, table.rows[2][3].text) == ("D7", "7%")


def test_each_sheet_is_a_table_and_dates_are_not_numbers():
    book = workbook(A=[["Day", "Sum"], [datetime(2026, 3, 1), 5]], B=[["N"], [2]], C=[["Notes"]])
    found = {table.title: values(table) for table in read("xlsx", saved(book)).tables}
    assert found == {"A": [["2026-03-01", 5]], "B": [[2]]}


def test_a_formula_gives_its_saved_value_and_never_passes_for_a_blank():
    content = saved(workbook(A=[["Item", "Sum"], ["Tea", "=2*3"]]))
    assert refusal("xlsx", content) == ("source.uncomputed", {"cell": "B2"})
    computed = rewritten(content, SHEET, lambda xml: xml.replace(b"<v></v>", b"<v>6</v>"))
    assert values(read("xlsx", computed).tables[0]) == [["Tea", 6]]


@given(st.text('ab1.,;"\n\t -%', min_size=1, max_size=60))
def test_any_text_gives_even_rows_or_a_reason(text):
    try:
        found = tables(text)
    except SourceError:
        return
    assert all(len(row) == len(table.columns) for table in found for row in table.rows)
