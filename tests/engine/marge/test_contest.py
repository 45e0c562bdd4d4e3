import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.base_verdict import Usage
from engine.marge.contest import MAX_ARGUMENT, add_argument, contest, reweigh, strike
from engine.marge.objection import Add, Reweigh, Strike, read_plain
from engine.models.base import ModelError
from engine.notice import ArbiterError
from tests.engine.marge.trees import by_id, flat, weighed
from tests.fakes.replies.claims import uncheckable_panel


@pytest.fixture
def verdict():
    rows = [("for", 0.8, "a"), ("for", 0.65, "b"), ("against", 0.5, "c"), ("for", 0.2, "a", "3")]
    return weighed(flat(*rows)).model_copy(update={"id": 42, "usage": Usage(calls=13)})


def refused(key):
    return pytest.raises(ArbiterError, match=f"claim.{key}")


def test_striking_makes_a_revision_and_leaves_the_old_verdict(verdict):
    before = verdict.model_dump()
    revised = strike(verdict, "3", "Ann")
    assert verdict.model_dump() == before
    assert (sorted(by_id(revised)), revised.strength) == (["1", "2"], pytest.approx(0.965))
    assert (revised.id, revised.usage) == (None, Usage())
    revision = revised.revision
    assert (revision.of, revision.author, revision.outcome_before) == (42, "Ann", "leans_true")
    assert revision.value_before == "0.665"
    assert [(each.action, each.subject) for each in revision.changes] == [("struck", "3")]


def test_reweighing_recomputes(verdict):
    revised = reweigh(verdict, "#3", 0.95, "Ann")
    assert (revised.outcome, by_id(verdict)["3"].score) == ("disputed", 0.5)
    assert [(each.before, each.after) for each in revised.revision.changes] == [("0.5", "0.95")]


def test_bad_edits_are_refused(verdict):
    with refused("no_such_argument"):
        strike(verdict, "9", "Ann")
    with refused("already_struck"):
        strike(strike(verdict, "3", "Ann"), "4", "Ann")
    for score in (-0.1, 30, float("nan")):
        with refused("bad_weight"):
            reweigh(verdict, "1", score, "Ann")


async def test_a_new_argument_is_scored_marked_and_given_a_fresh_id(verdict, run_with, asked):
    shorter = strike(verdict, "4", "Ann")
    revised = await add_argument(shorter, "We have SSO", "against", "1", "Bob", run_with())
    added = by_id(revised)["5"]
    assert (added.person, added.models, added.parent, added.score) == ("Bob", [], "1", 0.8)
    assert by_id(revised)["1"].strength == pytest.approx(0.16)
    assert [call.data["claim"] for call in asked("score")] == ["Argument 1"]
    with refused("already_made"):
        await add_argument(revised, "we have SSO.", "against", "1", "Bob", run_with())


async def test_a_new_argument_never_gets_a_default_score(fake, verdict, run_with):
    fake.script("score", lambda _call: "9")
    with pytest.raises(ModelError):
        await add_argument(verdict, "We have SSO", "against", None, "Bob", run_with())


async def test_contesting_never_makes_an_undecidable_verdict_confident(fake, check, run_with):
    unreliable = (await check()).model_copy(update={"outcome": "unreliable"})
    assert strike(unreliable, "1", "Ann").outcome == "unreliable"
    uncheckable_panel(fake)
    revised = await add_argument(await check(), "I saw it", "for", None, "Ann", run_with())
    assert (revised.outcome, len(revised.arguments)) == ("not_checkable", 1)


async def test_one_of_several_claims_is_contested_by_number(fake, check, run_with):
    several = await check("1) Ice floats well 2) Iron sinks fast")
    revised = reweigh(several, "10", 1, "Ann")
    assert revised.parts[0].strength == several.parts[0].strength
    assert revised.parts[1].strength != several.parts[1].strength
    fake.script("contest", lambda _call: "AGAINST CLAIM 2")
    revised = await contest(several, "Iron ships stay afloat", "Ann", run_with())
    assert by_id(revised.parts[1])["19"].person == "Ann"
    with refused("which_claim"):
        await add_argument(several, "Ships float", "against", None, "Ann", run_with())


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        *(
            (text, Strike(("2",)))
            for text in (
                *(
                    "strike 2",
                    "убери №2",
                    "Please remove argument #2.",
                    "#2 is wrong",
                    "№2 неверен",
                ),
                *("вычеркни аргумент 2, он устарел", "№2 убери", "#2 is wrong, strike it"),
            )
        ),
        ("delete #2, #3 and #11", Strike(("2", "3", "11"))),
        *(
            (text, Reweigh("3", 0.3))
            for text in (
                *("#3 weight 0.3", "№3 вес 0,3", "set the weight of #3 to 30%", "#3 = .3"),
                *("поставь №3 вес 0,3", "вес аргумента 3 0.3"),
            )
        ),
        ("#2 is wrong, we already have SSO", Add("we already have SSO", "against", "2")),
        ("№2 не верно: у нас уже есть SSO", Add("у нас уже есть SSO", "against", "2")),
        *(
            (text, None)
            for text in (
                *(
                    "don't strike 2",
                    "не убирай №2",
                    "#2 is not wrong",
                    "why is #2 wrong?",
                    "2 wrong",
                ),
                *("drop 20% of the price", "#2 is wrong, isn't it?", "strike 2, but keep 3", "ok"),
            )
        ),
    ],
)
def test_clear_replies_are_read_by_code(text, meaning):
    assert read_plain(text) == meaning


@given(st.text("#№ 0123456789.,%=") | st.text())
def test_any_reply_is_read_or_passed_on(text):
    assert isinstance(read_plain(f"strike {text}"), Strike | None)


async def test_clear_strikes_and_weights_ask_no_model(fake, verdict, run_with):
    struck = await contest(verdict, "убери №3 и №4", "Ann", run_with())
    reweighed = await contest(struck, "#1 weight 0.3", "Ann", run_with())
    assert ([each.score for each in reweighed.arguments], fake.calls) == ([0.65, 0.3], [])


@pytest.mark.parametrize(
    ("answer", "action", "subject"),
    [
        *(
            ("STRIKE 2", "struck", "2"),
            ("Weight #1 0.2", "reweighed", "1"),
            ("FOR 3", "added", "5"),
        ),
        ("They object to it.\n**AGAINST: 2** - they give a reason against it", "added", "5"),
    ],
)
async def test_other_replies_take_one_call(fake, verdict, run_with, asked, answer, action, subject):
    fake.script("contest", lambda _call: answer)
    revised = await contest(verdict, "the point about density seems off", "Ann", run_with())
    assert [(each.action, each.subject) for each in revised.revision.changes] == [(action, subject)]
    assert len(asked("contest")) == 1


@pytest.mark.parametrize(
    ("text", "key"),
    [("thanks!", "not_a_contest"), ("👍", "not_a_contest"), ("a " * MAX_ARGUMENT, "long_argument")],
)
async def test_chatter_and_essays_change_nothing(verdict, run_with, text, key):
    with refused(key):
        await contest(verdict, text, "Ann", run_with())
