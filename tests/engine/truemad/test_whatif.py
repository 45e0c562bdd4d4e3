from decimal import Decimal

import pytest

from engine.models.base import ModelError
from engine.notice import ArbiterError
from engine.truemad.named_changes import by_name
from engine.truemad.whatif import change_inputs, what_if
from tests.engine.truemad.cases import CASES
from tests.engine.truemad.panel import GROSS, NET, SHOP


@pytest.fixture
async def shop(panel):
    renamed = "count = n1\neach = n2\nresult = count * each * 2 | twice | $"
    panel.says("solve", NET + "\nother: Fee | at $25 | the buyer pays | fee = 0", c=renamed)
    verdict = await panel.check(SHOP, "900", "1000", "1800", rounds=1)
    verdict.id = 7
    panel.fake.calls.clear()
    return verdict


async def test_a_change_recomputes_all_that_rests_on_it(shop):
    stored = shop.model_dump()
    new = change_inputs(shop, {"price": Decimal(50)}, "Ann")
    assert shop.model_dump() == stored
    assert (new.id, new.value, new.revision.of, new.revision.value_before) == (
        None,
        "1800",
        7,
        "900",
    )
    (change,) = new.revision.changes
    assert (change.subject, change.before, change.after, change.unit) == ("price", "25", "50", "$")
    assert [each.origin for each in new.sheet.inputs] == ["text", "changed", "text"]
    priced = [(each.taken.value, each.other.value, each.effect) for each in new.assumptions]
    assert priced == [("1800", "4000", "2200"), ("1800", "2000", "200")]
    assert new.assumptions[1].taken.label == "at …"
    assert [each.status for each in new.answers] == ["differs", "differs", "matches"]
    assert new.dissent[0].value == "4000"


async def test_changes_build_on_each_other(shop):
    new = change_inputs(shop, {"price": Decimal(50)}, "")
    back = change_inputs(new, {"price": Decimal(25)}, "")
    assert [each.status for each in back.answers] == [each.status for each in shop.answers]
    assert [each.effect for each in back.assumptions] == [each.effect for each in shop.assumptions]


async def test_an_unreliable_verdict_stays_so(shop):
    shop.outcome = "unreliable"
    assert change_inputs(shop, {"fee": Decimal(5)}, "").outcome == "unreliable"


@pytest.mark.parametrize(
    ("changes", "key"),
    [
        ({"tax": "5"}, "unknown_input"),
        ({"price": "25.0"}, "unchanged"),
        ({"price": "NaN"}, "cannot_compute"),
        ({"price": "1e99"}, "cannot_compute"),
    ],
)
async def test_a_change_that_cannot_be_made_says_why(shop, changes, key):
    with pytest.raises(ArbiterError, match=key):
        change_inputs(shop, {name: Decimal(value) for name, value in changes.items()}, "")


async def test_a_split_has_no_sheet_to_change(panel):
    panel.says("solve", a=NET, b=GROSS)
    verdict = await panel.check(models="ab", agents=2, rounds=1)
    with pytest.raises(ArbiterError, match="no_sheet"):
        await what_if(verdict, "price 30", "", panel.run())


async def test_supplying_a_missing_input_answers_the_question(panel):
    panel.says("solve", "cost = 9 | cost | $\nresult = n1 * (n2 - cost)\nask: What does one cost?")
    verdict = await panel.check()
    new = await what_if(verdict, "the cost is $11", "", panel.run())
    assert (verdict.questions, new.questions, new.value) == (["What does one cost?"], [], "560")


async def test_inputs_are_picked_by_name_only_where_that_is_plain(panel):
    hoodie = await panel.check(CASES["hoodie"]["text"])
    expected = {
        "возвраты 35%, пересчитай": {"returns": 35},
        "а если при возвратах 20%?": {"returns": 20},
        "price = 2000": {"price": 2000},
        "tax_rate=15": {"tax_rate": 15},
        "Пересчитай с ценой 2,1к": {"price": 2100},
        "поставь цену 2 000 ₽ и комиссию 21%": {"price": 2000, "fee_rate": 21},
        "доставка 80": {"delivery": 80},
        "обратная доставка 80": {"back": 80},
        "усн 15%": {"tax_rate": 15},
        "35% возвратов": {"returns": 35},
        "цена 10%": None,
        "комиссия 0,2": None,
        "цена $20": None,
        "цена +100": None,
        "цена -100": None,
        "цена на 100 выше": None,
        "цена в 2 раза больше": None,
        "возвраты не 35%": None,
        "возвраты не 12, а 35": None,
        "почему комиссия 19%?": None,
        "реклама 5%": None,
        "2000": None,
        "спасибо": None,
    }
    assert {text: by_name(hoodie, text) for text in expected} == expected


async def test_other_wordings_take_one_call_that_points_at_the_number(panel, shop):
    panel.says("change", "price = price * (1 + new1 / 100)")
    new = await what_if(shop, "raise the price by 20%", "Ann", panel.run())
    assert (new.value, new.revision.author, panel.counts) == ("1080", "Ann", {"change": 1})


@pytest.mark.parametrize("reply", ["price = 30", "price = new1", "tax = new1"])
async def test_a_models_own_figure_is_not_taken_as_the_change(panel, shop, reply):
    panel.says("change", reply)
    with pytest.raises(ModelError):
        await what_if(shop, "raise the price by 20%", "", panel.run())


@pytest.mark.parametrize(("text", "calls"), [("thanks!", 0), ("lunch in 15 minutes?", 1)])
async def test_chatter_changes_nothing(panel, shop, text, calls):
    with pytest.raises(ArbiterError, match="not_a_change"):
        await what_if(shop, text, "", panel.run())
    assert len(panel.fake.calls) == calls


async def test_a_new_value_in_another_measure_is_converted_or_refused(panel):
    panel.says("solve", "logs = n1 | logs\ndays = n2 | kept\nresult = logs * days | stored | GB")
    verdict = await panel.check("We log 2 GB a day and keep 30 days. How much is stored?")
    assert by_name(verdict, "logs 3 GB, kept 10 days") == {"logs": 3, "days": 10}
    assert by_name(verdict, "logs 500 MB") is None
    replies = iter(["logs = new1", "logs = new1 / 1000"])
    panel.fake.script("change", lambda _call: next(replies))
    assert (await what_if(verdict, "logs 500 MB", "Ann", panel.run())).value == "15"
