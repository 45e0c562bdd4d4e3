import csv
import subprocess
import sys
from html.parser import HTMLParser
from io import BytesIO, StringIO

import pytest
from PIL import Image

from bot.cards.canvas import BODY, MARGIN, Canvas
from bot.cards.history_csv import history_csv
from bot.cards.picture import picture
from bot.cards.report import report
from locales.translator import Translator
from tests.bot.cards.overloaded import overloaded
from tests.bot.cards.samples import samples
from tests.verdicts import CITATION, calculation, claim

EN, RU = Translator("en"), Translator("ru")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.addresses, self.text = set(), set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.addresses |= {value for name, value in attrs if name in ("href", "src")}

    def handle_data(self, data):
        self.text += data


def rows(data, delimiter):
    return list(csv.reader(StringIO(data.decode("utf-8-sig")), delimiter=delimiter))


def test_any_picture_is_a_photo_that_telegram_takes_with_nothing_past_its_edges():
    for verdict in [
        *samples("ru").values(),
        *overloaded("Широкая ЖЖЖ строка " * 40),
        *overloaded("W" * 400),
    ]:
        data = picture(verdict, RU)
        image = Image.open(BytesIO(data))
        width, height = image.size
        assert len(data) < 10_000_000
        assert width + height <= 10_000
        assert max(image.size) / min(image.size) <= 20
        for edge in (
            (width - MARGIN // 2, 0, width, height),
            (0, height - MARGIN // 2, width, height),
        ):
            assert image.crop(edge).convert("L").getextrema() == (255, 255)


def test_the_font_has_cyrillic_and_the_signs_that_cards_use():
    font = Canvas().font(BODY)
    unknown = bytes(font.getmask("\U0010fffd"))
    assert [each for each in "Жёй₽¥€−×÷→✓✗≈«»…⁴⁻" if bytes(font.getmask(each)) == unknown] == []


def test_a_report_needs_nothing_else_and_keeps_text_as_text():
    markup = '<script>1</script> & "{{ 7 * 7 }}"'
    verdict = claim(text=markup)
    verdict.arguments[0].source = CITATION
    verdict.arguments[1].text = "<iframe> in an argument"
    verdict.arguments[1].source = CITATION.model_copy(update={"url": "javascript:void(0)"})
    page = Page(report(verdict, EN))
    assert not page.tags & {"script", "iframe", "link"}
    assert {each for each in page.addresses if not each.startswith("data:image/png")} == {
        CITATION.url
    }
    assert markup in page.text
    assert all(argument.text in page.text for argument in verdict.arguments)


def test_a_russian_report_has_the_steps_and_the_debate():
    text = Page(report(calculation("ru"), RU)).text
    assert "1\xa0890 × 19% = 359,10" in text
    assert "Принято: Я делил не на то количество." in text


@pytest.mark.parametrize(("t", "delimiter", "value"), [(EN, ",", "-12.5"), (RU, ";", "-12,5")])
def test_the_table_opens_in_that_languages_excel(t, delimiter, value):
    data = history_csv([claim("ru", text='Да; нет, "может"'), calculation(value="-12.5")], t)
    header, first, second = rows(data, delimiter)
    assert data.startswith(b"\xef\xbb\xbf")
    assert len(header) == len(first) == len(second)
    assert first[3] == 'Да; нет, "может"'
    assert second[6:8] == [value, "₽"]


@pytest.mark.parametrize(
    "text", ["=1+1", " +7 900", "\t-2", "@SUM(A1)", "a;=1+1", "a,=1+1", "a\n=1"]
)
@pytest.mark.parametrize("t", [EN, RU])
@pytest.mark.parametrize("delimiter", ",;")
def test_text_never_becomes_a_formula(text, t, delimiter):
    table = rows(history_csv([calculation(text=text, unit=text, models=[text])], t), delimiter)
    assert not [cell for row in table for cell in row if cell.startswith(tuple("=+-@"))]


def test_cards_load_neither_pillow_nor_jinja():
    cards = "bot.cards.summary, bot.cards.details, bot.cards.history_csv"
    code = f"import sys, {cards}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"PIL", "jinja2"} & set(loaded)
