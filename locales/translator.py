"""Look up interface text, and write numbers and dates as the language does."""

from datetime import date
from decimal import Decimal
from functools import cache
from gettext import GNUTranslations
from io import BytesIO
from pathlib import Path

lazy from babel import Locale
lazy from babel.dates import format_date
lazy from babel.messages.mofile import write_mo
lazy from babel.messages.pofile import read_po
lazy from babel.numbers import NumberPattern, parse_pattern

LANGUAGES = ("en", "ru")


@cache
def _catalogue(language: str, domain: str) -> GNUTranslations:
    compiled = BytesIO()
    with (Path(__file__).parent / language / f"{domain}.po").open("rb") as source:
        write_mo(compiled, read_po(source, locale=language, abort_invalid=True))
    compiled.seek(0)
    return GNUTranslations(compiled)


@cache
def _number_format(language: str, pattern: str) -> tuple[Locale, NumberPattern]:
    """Given their names, Babel would parse both for every number."""
    return Locale.parse(language), parse_pattern(pattern)


class Translator:
    """The key `card.why` lives in `locales/<language>/card.po`. `count` picks the plural."""

    def __init__(self, language: str) -> None:
        self.language = language

    def __call__(self, key: str, /, **values: object) -> str:
        catalogue = _catalogue(self.language, key.partition(".")[0])
        count = values.get("count")
        text = catalogue.ngettext(key, key, count) if isinstance(count, int) else key
        if text == key:
            text = catalogue.gettext(key)
        if text == key:
            raise KeyError(f"{self.language} has no text for {key}")
        return text.format_map(values)

    def knows(self, key: str) -> bool:
        return _catalogue(self.language, key.partition(".")[0]).gettext(key) != key

    def number(self, value: Decimal | int | float, pattern: str = "#,##0.##") -> str:
        locale, form = _number_format(self.language, pattern)
        return str(form.apply(value, locale))

    @property
    def decimal_mark(self) -> str:
        return self.number(0.5)[1]

    def date(self, day: date) -> str:
        return format_date(day, "medium", locale=self.language)
