"""A step's formula with the numbers in it."""

import re

from bot.cards.card import Line, line
from bot.cards.figures import amount, as_number, figure
from bot.cards.text import clause, clip
from engine.truemad.verdict import Input, Sheet, Step
from locales.translator import Translator

_TOKEN = re.compile(r"(?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|\w+|\*\*|//|\S")
_OPERATORS = {"+": " + ", "-": " − ", "*": " × ", "/": " ÷ ", "**": "^", "//": " // ", "%": " mod "}


def worked(step: Step, sheet: Sheet, t: Translator, *, labelled: bool = False) -> str:
    """Turn `price - cost` into "1,890 − 620" or, labelled, "1,890 (price) − 620 (cost)"."""
    known: dict[str, Input | Step] = {each.name: each for each in sheet.inputs}
    known |= {each.name: each for each in sheet.steps[: sheet.steps.index(step)]}
    # A comma between a function's arguments would read as a decimal one.
    signs = _OPERATORS | {",": "; " if t.decimal_mark == "," else ", "}
    tokens = ["(", *_TOKEN.findall(step.formula)]
    text, place = "", 1
    while place < len(tokens):
        previous, token = tokens[place - 1 : place + 1]
        if token in known:
            as_percent = known[token].unit == "%" and _is_hundredth(tokens, place)
            text += _term(known[token], t, as_percent, labelled)
            place += 2 if as_percent else 0
        elif as_number(token) is not None:
            text += figure(token, t, exact=True)
        elif token == "-" and (previous == "(" or previous in signs):
            text += "−"
        else:
            text += signs.get(token, token)
        place += 1
    return text


def _deciding_step(sheet: Sheet) -> Step | None:
    """The last step that does more than hand on an earlier one."""
    names = {step.name for step in sheet.steps}
    return next((step for step in reversed(sheet.steps) if step.formula.strip() not in names), None)


def _is_hundredth(tokens: list[str], place: int) -> bool:
    """Whether `rate / 100` is one term, which people write "19%". In `a / rate / 100` it is not."""
    return (
        tokens[place + 1 : place + 3] == ["/", "100"]
        and tokens[place - 1] in ("(", ",", "+", "-", "*")
        and tokens[place + 3 : place + 4] != ["**"]
    )


def _term(known: Input | Step, t: Translator, as_percent: bool, labelled: bool) -> str:
    text = figure(known.value, t, known.unit, exact=isinstance(known, Input))
    text += "%" if as_percent else ""
    if text.startswith("−"):
        text = f"({text})"
    if not labelled or not known.label:
        return text
    unit = ", %" if known.unit == "%" and not as_percent else ""
    return f"{text} ({clause(known.label, 28)}{unit})"


def working(
    sheet: Sheet | None, t: Translator, limit: int, *, labelled: bool = False
) -> list[Line]:
    """The step that gives the result, or nothing where there is none."""
    step = _deciding_step(sheet) if sheet else None
    if not sheet or not step:
        return []
    formula = clip(worked(step, sheet, t, labelled=labelled), limit)
    return [line(f"{formula} = {amount(step.value, step.unit, t)}")]
