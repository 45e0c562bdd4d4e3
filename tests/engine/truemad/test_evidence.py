import json
from decimal import Decimal

import pytest

from engine.evidence.types import Cell, Evidence, Passage, Table
from engine.models.base import ModelError
from engine.truemad.whatif import change_inputs

PROBLEM = "What is left of the teapot sales after a 10% fee, counting orders over 15?"
ROWS = [("mug", "sale", 2, 10), ("cup", "return", 1, 20), ("bowl", "sale", None, 30)]


def sheet_of(rows):
    def cell(address, value):
        number = Decimal(value) if isinstance(value, int) else None
        return Cell(address, "" if value is None else str(value), number)

    cells = tuple(
        tuple(cell(f"{letter}{n}", value) for letter, value in zip("ABCD", row, strict=True))
        for n, row in enumerate(rows, 2)
    )
    return Evidence(tables=(Table("sales.csv", ("Item", "Kind", "Count", "Price"), cells),))


@pytest.mark.parametrize(
    ("formula", "value", "trace"),
    [
        ("t1_D3", "20", "sales.csv: D3"),
        ("sum(t1_D)", "60", "sales.csv: sum(D2:D4)"),
        ("avg(t1_C)", "1.5", "sales.csv: avg(C2:C4)"),
        ("sum(t1_D - t1_C)", "57", "sales.csv: sum(D2:D4 - C2:C4)"),
        ("max(sum(t1_C * t1_D), 0) * n1 / 100", "4", "sales.csv: sum(C2:C4 * D2:D4)"),
        ("sum(t1_D * t1_B_1)", "40", 'sales.csv: sum(D2:D4 * (B2:B4 = "sale"))'),
        ("count(t1_D > n2)", "2", "sales.csv: count(D2:D4 > 15)"),
    ],
)
async def test_a_table_feeds_the_sheet(panel, formula, value, trace):
    panel.says("solve", f"result = {formula}")
    verdict = await panel.check(PROBLEM, evidence=sheet_of(ROWS))
    first = verdict.sheet.inputs[0]
    assert (verdict.value, first.origin, first.trace) == (value, "source", trace)


async def test_a_long_table_is_totalled_whole_from_a_small_prompt(panel):
    rows = [(f"item {n}", "sale", 1, n) for n in range(1, 5000)] + [("Teapot", "sale", 1, 5000)]
    panel.says("solve", "sales = sum(t1_D) | sales\nfee = n1\nresult = sales * (1 - fee / 100)")
    verdict = await panel.check(PROBLEM, evidence=sheet_of(rows))
    assert Decimal(verdict.value) == Decimal(5000 * 5001) / 2 * Decimal("0.9")
    shown = json.dumps(panel.calls("solve")[0].data)
    assert len(shown) < 2000
    assert '"t1_D5001": "5000"' in shown
    assert change_inputs(verdict, {"fee": Decimal(50)}, "").value == "6251250"


@pytest.mark.parametrize("formula", ["t1_D", "sum(t1_D * n1)", "sum(t1_D * 7.77)", "t1_D99", "60"])
async def test_what_cannot_be_traced_to_the_table_is_refused(panel, formula):
    panel.says("solve", f"result = {formula}")
    with pytest.raises(ModelError):
        await panel.check(PROBLEM, evidence=sheet_of(ROWS))


@pytest.mark.parametrize(
    "formula", ["count(t1_B_1)", "avg(t1_D * t1_B_1)", "min(t1_D * (t1_C > 1))"]
)
async def test_rows_that_are_not_picked_never_count_as_zeros(panel, formula):
    panel.says("solve", f"result = {formula}")
    with pytest.raises(ModelError):
        await panel.check(PROBLEM, evidence=sheet_of(ROWS))
    assert "pick rows only inside sum" in panel.fake.calls[-1].messages[-1]["content"]


async def test_rows_are_picked_by_a_range_of_dates(panel):
    days = ["2027-02-28", "1.03.2027", "2027-03-31 18:00:00", "01.04.2027", "soon"]
    rows = [(day, "sale", 1, 10**n) for n, day in enumerate(days)]
    panel.says("solve", "result = sum(t1_D * (t1_A >= 20270301) * (t1_A <= 20270331))")
    verdict = await panel.check("Sales in March?", evidence=sheet_of(rows))
    assert (verdict.value, verdict.notices[0].values["count"]) == ("110", 1)


async def test_words_in_a_column_of_numbers_are_reported(panel):
    verdict = await panel.check(PROBLEM, evidence=sheet_of([*ROWS, ("jug", "sale", 1, "tbd")]))
    (caveat,) = verdict.notices
    assert (verdict.value, caveat.values["column"], caveat.values["count"]) == ("60", "Price", 1)


async def test_a_number_in_a_passage_is_traced_to_it(panel):
    passage = Passage("1", "Tariffs", "Delivery costs $4.50 a parcel.")
    panel.says("solve", "rate = p1_1 | delivery\nresult = rate * n1")
    verdict = await panel.check("Delivery of 20 parcels?", evidence=Evidence(passages=(passage,)))
    rate = verdict.sheet.inputs[0]
    assert (verdict.value, rate.origin, rate.trace) == ("90", "source", "Tariffs: $4.50")


async def test_rows_that_the_problem_names_can_be_totalled_among_many_kinds(panel):
    rows = [("Teapot" if n % 50 == 49 else f"no. {n % 50}", "sale", 1, n) for n in range(500)]
    panel.says("solve", "result = sum(t1_D * t1_A_1)")
    verdict = await panel.check(PROBLEM, evidence=sheet_of(rows))
    assert verdict.value == str(sum(range(49, 500, 50)))


async def test_a_figure_that_merely_occurs_in_a_passage_is_not_traced_to_it(panel):
    passage = Passage("1", "Tariffs", "We have 45 depots.")
    panel.says("solve", "result = 45 * n1")
    verdict = await panel.check("Delivery of 20 parcels?", evidence=Evidence(passages=(passage,)))
    assert [each.origin for each in verdict.sheet.inputs] == ["assumed", "text"]
