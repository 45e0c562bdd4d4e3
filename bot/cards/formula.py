"""A step's formula with the numbers in it."""

import re

from bot.cards.figures import amount, figure
from bot.cards.text import clause
from engine.truemad.verdict import Input, Sheet, Step
from locales.translator import Translator

_TOKEN = re.compile(r"(?P<number>(?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)|\w+|\*\*|//|\S")
_OPERATORS = {"+": " + ", "-": " − ", "*": " × ", "/": " ÷ ", "**": "^", "//": " // ", "%": " mod "}


def worked(step: Step, sheet: Sheet, t: Translator, *, labelled: bool = False) -> str:
    """ "price - cost" becomes "1,890 − 620", or, labelled, "1,890 (price) − 620 (cost)"."""
    known: dict[str, Input | Step] = {each.name: each for each in sheet.inputs}
    known |= {each.name: each for each in sheet.steps[: sheet.steps.index(step)]}
    # A comma between a function's arguments would read as a decimal one.
    signs = _OPERATORS | {",": "; " if "," in t.number(0.5) else ", "}
    text, previous = "", "("
    for match in _TOKEN.finditer(step.formula):
        token = match[0]
        if token in known:
            text += _term(known[token], t, labelled)
        elif match["number"]:
            text += figure(token, t, exact=True)
        elif token == "-" and (previous == "(" or previous in signs):
            text += "−"
        else:
            text += signs.get(token, token)
        previous = token
    return text


def deciding_step(sheet: Sheet) -> Step | None:
    """The last step that does more than hand on an earlier one."""
    names = {step.name for step in sheet.steps}
    return next((step for step in reversed(sheet.steps) if step.formula.strip() not in names), None)


def _term(known: Input | Step, t: Translator, labelled: bool) -> str:
    exact = isinstance(known, Input)
    text = figure(known.value, t, known.unit, exact=exact)
    if known.unit == "%":
        text = amount(known.value, "%", t, exact=exact)
    if text.startswith("−"):
        text = f"({text})"
    return f"{text} ({clause(known.label, 28)})" if labelled and known.label else text
