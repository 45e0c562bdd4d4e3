"""Change an input and recompute the stored sheets. No debate is held."""

from collections.abc import Mapping
from datetime import UTC, datetime
from decimal import Decimal
from fractions import Fraction

from engine.arithmetic import FormulaError, decimal_text, evaluate, literals_in
from engine.base_verdict import Change, Revision, Usage
from engine.intake.numbers import find_numbers
from engine.intake.types import Number
from engine.models.ask import Task, UnreadableError, ask
from engine.notice import ArbiterError
from engine.request import Language
from engine.run import Run
from engine.truemad.answers import judged
from engine.truemad.draft import read_draft
from engine.truemad.givens import list_numbers, name_numbers
from engine.truemad.named_changes import by_name, fits, mentions_input
from engine.truemad.pricing import ranked
from engine.truemad.prose import CONSTANTS, Prose
from engine.truemad.sheet import compute, figures_of, result_of
from engine.truemad.verdict import CalculationVerdict, Input, Position, PricedAssumption, Sheet

Edits = list[tuple[Input, Decimal]]  # each input as it was, and its new value

CHANGE = Task("engine.truemad", "change", max_tokens=150)


async def what_if(
    verdict: CalculationVerdict, text: str, author: str, run: Run
) -> CalculationVerdict:
    """A person's reply to a card. A model is asked only where code cannot read it."""
    numbers = find_numbers(text, verdict.language)
    if not numbers and not mentions_input(text, verdict.sheet.inputs if verdict.sheet else []):
        raise ArbiterError("calculation.not_a_change")
    inputs = {each.name: each for each in _sheet_of(verdict).inputs}
    changes = by_name(verdict, text)
    if changes is None:
        named = name_numbers(numbers, "new")
        data = {
            "problem": verdict.text,
            "inputs": {n: f"{e.label}: {e.value} {e.unit}".strip() for n, e in inputs.items()},
            "questions": verdict.questions,
            "message": text,
            "numbers": list_numbers(named),
        }
        call = CHANGE.call("change", data)
        changes = await ask(run.scorer, call, lambda reply: _read(reply, inputs, named))
    if not changes:
        raise ArbiterError("calculation.not_a_change")
    return change_inputs(verdict, changes, author)


def _read(
    reply: str, inputs: Mapping[str, Input], named: Mapping[str, Number]
) -> dict[str, Decimal]:
    lines = read_draft(reply).lines
    if not lines and "none" not in reply.casefold():
        raise UnreadableError("write `name = new1`, or `none`")
    values = {name: Fraction(each.value) for name, each in inputs.items()}
    values |= {ref: Fraction(number.value) for ref, number in named.items()}
    allowed = {Fraction(each) for each in (*CONSTANTS, *(n.value for n in named.values()))}
    changes = {}
    for line in lines:
        if line.name not in inputs:
            raise UnreadableError(f"`{line.name}` is not one of the inputs")
        if line.formula in named and not fits(named[line.formula], inputs[line.name]):
            raise UnreadableError(f"{line.formula} is not in the unit of `{line.name}`")
        try:
            if not {abs(Fraction(each)) for each in literals_in(line.formula)} <= allowed:
                raise UnreadableError("point at the numbers by name and work nothing out")
            changes[line.name] = Decimal(decimal_text(evaluate(line.formula, values)))
        except FormulaError as error:
            raise UnreadableError(str(error)) from None
    return changes


def change_inputs(
    verdict: CalculationVerdict, changes: Mapping[str, Decimal], author: str
) -> CalculationVerdict:
    """A new revision. Whatever rested on the old values is recomputed, or else left out."""
    before = _sheet_of(verdict)
    inputs = {each.name: each for each in before.inputs}
    if unknown := changes.keys() - inputs.keys():
        raise ArbiterError("calculation.unknown_input", name=min(unknown), names=", ".join(inputs))
    if not all(value.is_finite() and abs(value.adjusted()) < 100 for value in changes.values()):
        raise ArbiterError("calculation.cannot_compute")
    edits = [
        (inputs[n], value) for n, value in changes.items() if value != Decimal(inputs[n].value)
    ]
    if not edits:
        raise ArbiterError("calculation.unchanged")
    try:
        sheet = compute(before, {old.name: value for old, value in edits})
    except FormulaError:
        raise ArbiterError("calculation.cannot_compute") from None
    prose = Prose(verdict.language, figures_of(sheet))
    new = verdict.model_copy(deep=True)
    new.id, new.created_at, new.usage = None, datetime.now(UTC), Usage()
    new.sheet, new.value, new.label = prose.sheet(sheet), sheet.steps[-1].value, prose(new.label)
    new.assumptions = ranked(
        filter(None, (_repriced(a, edits, sheet, new) for a in new.assumptions))
    )
    new.dissent = list(filter(None, (_moved(each, edits, new.language) for each in new.dissent)))
    new.answers = [judged(each, result_of(sheet), new.assumptions) for each in new.answers]
    new.notices = [each for each in new.notices if each.values.get("input") not in changes]
    if any(old.origin == "assumed" for old, _ in edits):
        new.questions = []
    after = {each.name: each.value for each in sheet.inputs}
    new.revision = Revision(
        of=verdict.id,
        author=author,
        changes=[
            Change(
                action="input",
                subject=e.label or e.trace or e.name,
                before=e.value,
                after=after[e.name],
                unit=e.unit,
            )
            for e, _ in edits
        ],
        outcome_before=verdict.outcome,
        value_before=verdict.value,
    )
    return new


def _sheet_of(verdict: CalculationVerdict) -> Sheet:
    if verdict.sheet is None or verdict.value is None:
        raise ArbiterError("calculation.no_sheet")
    return verdict.sheet


def _carried(sheet: Sheet | None, edits: Edits) -> Sheet | None:
    """The same change in another sheet, which may call the input by another name."""
    if sheet is None:
        return None
    changed: dict[str, Decimal] = {}
    for old, value in edits:
        alike = [e for e in sheet.inputs if e.ref == old.ref and e.value == old.value]
        twins = [e for e in alike if e.name == old.name] or (alike if old.ref else [])
        if not twins and not old.ref:
            return None  # there is no telling what became of an assumed input in it
        changed |= {each.name: value for each in twins}
    try:
        return compute(sheet, changed)
    except FormulaError:
        return None


def _repriced(
    priced: PricedAssumption,
    edits: Edits,
    main: Sheet,
    verdict: CalculationVerdict,
) -> PricedAssumption | None:
    sheet = _carried(priced.sheet, edits)
    if sheet is None:
        return None
    prose = Prose(verdict.language, figures_of(main) | figures_of(sheet))
    priced.text, priced.sheet = prose(priced.text), prose.sheet(sheet)
    priced.taken = prose.reading(result_of(main, priced.taken.label))
    priced.other = prose.reading(result_of(sheet, priced.other.label))
    return priced


def _moved(position: Position, edits: Edits, language: Language) -> Position | None:
    sheet = _carried(position.sheet, edits)
    if sheet is None or position.value is None:
        return None
    position.sheet = Prose(language, figures_of(sheet)).sheet(sheet)
    position.value, position.label = sheet.steps[-1].value, position.sheet.steps[-1].label
    return position
