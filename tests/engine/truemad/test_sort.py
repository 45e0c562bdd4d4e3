import pytest

from engine.intake.reader import read
from engine.request import Request
from engine.truemad.sort import sort_out

RUN_ON = "40 mugs at $25, fee 10%, Ann says 900 but I got 1000"


async def sorted_out(panel, reply, text=RUN_ON, **changes):
    panel.says("sort", reply)
    return await sort_out(read(Request(text=text)).model_copy(update=changes), panel.run())


async def test_answers_are_the_numbers_that_code_found(panel):
    intake = await sorted_out(panel, "Calculation\nn5 | 999 says the boss\nn4 | Ann")
    assert [(o.label, o.number.value) for o in intake.offers] == [("Ann", 900), ("A", 1000)]
    assert "900" not in intake.problem
    assert (intake.kind, intake.run_on) == ("calculation", False)


@pytest.mark.parametrize(("kind", "settled"), [("unclear", "claim"), ("calculation",) * 2])
async def test_only_an_unclear_text_can_become_a_claim(panel, kind, settled):
    assert (await sorted_out(panel, "claim", kind=kind)).kind == settled


async def test_a_pointer_at_nothing_is_asked_again_and_never_used(panel):
    intake = await sorted_out(panel, "calculation\nn9 | Ann", kind="unclear", run_on=True)
    assert (intake.kind, intake.offers, panel.counts["sort"]) == ("calculation", (), 2)


@pytest.mark.parametrize(
    ("reply", "offers"),
    [
        ("calculation\nn3 | Зухра\nn4 | Ренат", ["Зухра", "Ренат"]),
        ("No idea.", ["Зухра", "Ренат"]),
        ("calculation\nnone", []),
    ],
)
async def test_a_list_that_may_be_inputs_is_confirmed_by_a_model(panel, reply, offers):
    intake = read(Request(text="Фонд 9000, налог 13%. Итог?\nЗухра — 2040 ₽\nРенат — 2160 ₽"))
    assert (len(intake.offers), intake.run_on) == (2, True)
    panel.says("sort", reply)
    intake = await sort_out(intake, panel.run())
    assert [offer.label for offer in intake.offers] == offers
    assert ("2040" in intake.problem) == (not offers)
