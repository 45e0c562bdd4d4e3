"""Look up interface text, and write numbers and dates as the language does."""

from datetime import date
from decimal import Decimal
from functools import cache
from gettext import GNUTranslations
from io import BytesIO
from pathlib import Path

LANGUAGES = ("en", "ru")


@cache
def _catalogue(language: str, domain: str) -> GNUTranslations:
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = BytesIO()
    with (Path(__file__).parent / language / f"{domain}.po").open("rb") as source:
        write_mo(compiled, read_po(source, locale=language, abort_invalid=True))
    compiled.seek(0)
    return GNUTranslations(compiled)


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
        from babel.numbers import format_decimal

        return format_decimal(value, pattern, locale=self.language)

    @property
    def decimal_mark(self) -> str:
        return self.number(0.5)[1]

    def date(self, day: date) -> str:
        from babel.dates import format_date

        return format_date(day, "medium", locale=self.language)
