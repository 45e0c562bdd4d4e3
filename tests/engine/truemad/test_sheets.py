from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.models.ask import UnreadableError
from engine.models.base import ModelError
from engine.truemad.draft import read_draft
from engine.truemad.givens import Givens
from engine.truemad.solution import read_solution
from engine.truemad.solve import SOLVE, solve_alone
from tests.engine.truemad.panel import INPUTS, NET, SHOP
from tests.fakes.faults import Fault
from tests.fakes.models import client


def solved(reply, problem=SHOP):
    return read_solution(read_draft(reply), Givens(problem, "en"))


def origins(solution):
    return sorted((each.origin, each.value) for each in solution.sheet.inputs)


@pytest.mark.parametrize(
    "reply",
    [
        NET,
        f"Here is the sheet:\n```\n{NET}\n```\nHope that helps!",
        "\n".join(f"- {line}" for line in NET.splitlines()),
        "\n".join(reversed(NET.splitlines())),
        "result = n1 * n2 * (1 - n3 / 100)",
        "result = 40 × 25 × (1 − 10 / 100) = 950",
        "Result = 40 * 25 * (1 - 0.1)",
        "mugs = 40\nprice = $25\nfee = 0.1\ntotal = mugs * price * (1 - fee)",
        "n2 = 52 | price, misquoted\nresult = n1 * n2 * (1 - n3 / 100)",
        "yield = n1\nцена = n2\nresult = if(yield > 0, yield * цена * (1 - n3 / 100), 0) → 1",
        INPUTS + "net = mugs * price * (1 - fee / 100)\nanswer: net",
        NET + "\nanswer: $950 in all",
        "**gross** = n1 * n2 | gross\n**result = gross * (1 - n3 / 100)** | net",
        "full price = n1 * n2 | gross\nresult = full price * (1 - n3 / 100) | net",
        "| gross = n1 (40) * n2 ($25) | gross |\n| result = gross * (1 - n3%) | net |",
        "result = 40 * $25 * (1 - 10%);",
        "result = math.floor(n1 * n2 * 1,000 * (1 - n3 / 100), 0) / 1,000",
        "result = n1 * n2 * (1 - n3 * 12 / 1200)",
        "результат = n1 * n2 * (1 - n3 / 100)\ncheck = результат / n1",
    ],
)
def test_sheets_as_models_write_them(reply):
    solution = solved(reply)
    assert solution.result.value == "900"
    assert origins(solution) == [("text", "10"), ("text", "25"), ("text", "40")]


def test_an_input_is_traced_to_the_number_as_typed():
    (revenue, share) = solved("a = n1\nb = n2\nresult = a * b / 100", "1,5 млн и 19%").sheet.inputs
    assert (revenue.value, revenue.trace) == ("1500000", "1,5 млн")
    assert (share.value, share.unit) == ("19", "%")


@pytest.mark.parametrize(
    "reply",
    [
        "gross = 1025 | revenue\nresult = gross * (1 - n3 / 100)",
        "result = 1025 * (1 - n3 / 100)",
    ],
)
def test_a_figure_that_a_model_worked_out_is_shown_as_assumed(reply):
    assert origins(solved(reply)) == [("assumed", "1025"), ("text", "10")]


def test_a_number_that_only_coincides_with_an_input_is_not_tied_to_it():
    assert origins(solved("price = n2\nweeks = 25\nresult = price * weeks")) == [
        ("assumed", "25"),
        ("text", "25"),
    ]
    assert ("assumed", "10") in origins(solved("days = 10 | days | days\nresult = n1 * days"))


@pytest.mark.parametrize(
    ("reply", "complaint"),
    [
        ("The answer is 900.", "no line `result"),
        ("answer: 900 dollars", "no line `result"),
        ("answer: about 900", "no line `result"),
        ("answer: nine hundred", "no line `result"),
        ("result = n1 * n2 / 1000 | revenue | thousand $", "plain units"),
        ("result = n1 * n2 - 10%", "write 19% as"),
        ("gross = n1 * n2\nfee = n3\nThe result is gross less the fee.", "no line `result"),
        ("result = 900", "formula over the given numbers"),
        ("net = 900\nresult = net * 1", "formula over the given numbers"),
        ("result = n1 * n2 * (1 - n3)", "divide it by 100"),
        ("result = n1 * n9", "`n9` is not defined"),
        ("a = b + n1\nb = a + n2\nresult = a", "depends on itself"),
        ("a = n1\na = n2\nresult = a", "defined twice"),
        ("n3 = n1 * n2\nresult = n3", "a given number"),
        ("result = n1 ** n1 ** n1", "too large"),
        ("result = __import__('os')", "not allowed"),
        ("\n".join(f"a{n} = n1" for n in range(500)), "at most"),
    ],
)
def test_what_cannot_be_used_says_why(reply, complaint):
    with pytest.raises(UnreadableError, match=complaint):
        solved(reply)


def test_a_constant_is_not_tied_to_a_number_that_the_sheet_names():
    solution = solved("result = n1 * n2 * 12", "12 seats at $30 a month. Yearly?")
    assert solution.sheet.steps[-1].formula == "n1 * n2 * 12"


def test_lines_of_the_form_that_say_nothing_are_passed_over():
    solution = solved(NET + "\nask: None.\nassume: N/A\nother: -\nanswer: none")
    assert (solution.questions, solution.sheet.assumptions, solution.conclusion) == ((), [], "")
    assert solved(NET + "\nanswer: No").conclusion == "No"


def test_percents_that_cancel_need_no_hundred():
    assert solved("result = n1 * n2 / n3", "ARPU $49, GM 80%, churn 3.5%").result.value == "1120"


def test_the_example_shown_to_models_is_itself_usable():
    ((data, reply),) = SOLVE.examples
    assert Givens(data["problem"], "en").data == data
    assert solved(reply, data["problem"]).result.value == "180"


_PIECES = [
    *("result", "a", "n1", "n3", "=", "|", ";", "+", "/", "**", "(", ")", "0", "7", "0.1"),
    *("1e99", "1_", "5%", "sum(", "if", "other:", "ask:", "answer:", "→"),
]


@settings(max_examples=300)
@given(st.lists(st.lists(st.sampled_from(_PIECES), max_size=8).map(" ".join), max_size=4))
def test_any_reply_gives_a_solution_or_a_complaint(rows):
    for reply in ("\n".join(rows), "\n".join([NET, *(f"other: x | a = {row}" for row in rows)])):
        try:
            solution = solved(reply)
        except UnreadableError as error:
            assert str(error)
        else:
            assert solution.text


async def test_solving_alone_tells_a_useless_reply_from_a_failed_call(panel):
    panel.says("solve", a=NET, b="No idea.", c=Fault.forbidden())
    a, b, c = (client(panel.fake, name) for name in "abc")
    assert await solve_alone(a, SHOP, "here", "en") == Decimal(900)
    assert await solve_alone(b, SHOP, "here", "en") is None
    with pytest.raises(ModelError):
        await solve_alone(c, SHOP, "here", "en")


async def test_a_spelling_with_two_readings_is_pointed_out(panel):
    panel.says("solve", "result = n1 * n2")
    verdict = await panel.check("Вес 1,500 кг, мест 4. Сколько всего?")
    (caveat,) = verdict.notices
    assert {caveat.values["taken"], caveat.values["other"]} == {"1.5", "1500"}
    assert Decimal(verdict.value) == Decimal(caveat.values["taken"]) * 4
