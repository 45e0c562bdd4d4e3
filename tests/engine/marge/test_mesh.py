import asyncio

import numpy as np
import pytest

from engine.marge.mesh import merge
from engine.marge.nominate import MAX_PAIRS, nominate
from engine.models.embeddings import SentenceEmbedder
from engine.models.encoder import Words
from tests.bench.meshing import PLAIN, TUNED, measure
from tests.engine.marge.trees import entry, weighed
from tests.fakes.faults import Fault

SAME = {
    "a": "Ice is less dense than water.",
    "b": "Frozen water has a lower density.",
    "c": "Ice weighs less than the same volume of water.",
}


class Alike:
    """Finds every sentence like every other, except for the claim, which has no full stop."""

    async def words(self, texts):
        return [Words(np.eye(2)[[int(text.endswith("."))]], np.ones(1)) for text in texts]


def write(fake, texts=SAME, against=""):
    fake.script(
        "argue", lambda c: f"{'AGAINST' if c.model == against else 'FOR'}: {texts[c.model]}"
    )


async def test_confirmed_paraphrases_count_once_and_keep_their_authors(fake, check):
    write(fake)
    fake.script("compare", lambda _call: "Same.")
    fake.script("score", lambda call: "certain" if "Frozen" in call.data["argument"] else None)
    [argument] = (await check(embedder=Alike())).arguments
    assert (argument.text, argument.score, argument.models) == (SAME["b"], 0.95, ["a", "b", "c"])


@pytest.mark.parametrize("answer", ["different", "not the same", "N/A", Fault.forbidden()])
async def test_a_pair_that_is_rejected_or_failed_on_stays_apart(fake, check, answer):
    write(fake)
    fake.script("compare", lambda _call: answer)
    verdict = await check(embedder=Alike())
    assert (len(verdict.arguments), verdict.missing) == (3, [])


async def test_a_rejected_pair_is_not_joined_through_a_third(fake, check):
    write(fake)
    fake.script("compare", lambda c: "same" if SAME["a"] in c.data.values() else "different")
    verdict = await check(embedder=Alike())
    assert sorted(argument.models for argument in verdict.arguments) == [["a", "b"], ["c"]]


async def test_two_quantities_are_not_joined_through_a_wording_without_one(fake, check):
    write(fake, {"a": "It is lighter.", "b": "It is 2% lighter.", "c": "It is 20% lighter."})
    fake.script("compare", lambda _call: "same")
    verdict = await check(embedder=Alike())
    assert sorted(argument.models for argument in verdict.arguments) == [["a", "b"], ["c"]]


def test_of_equal_wordings_the_one_confirmed_against_the_others_stands_for_them():
    arguments = weighed([entry(model, "for", 0.8, model) for model in "abc"]).arguments
    confirmed = {("Argument a", "Argument c"): True, ("Argument b", "Argument c"): True}
    [merged] = merge(arguments, confirmed)
    assert (merged.text, merged.models) == ("Argument c", ["a", "b", "c"])


async def test_opposite_stances_and_other_quantities_are_never_put_forward(fake, check, asked):
    write(fake, {"a": "It is 2% lighter.", "b": "It is 20% lighter.", "c": SAME["c"]}, against="c")
    verdict = await check(embedder=Alike(), profile="quick")
    assert (len(verdict.arguments), asked("compare")) == (3, [])


async def test_pairs_are_confirmed_in_the_same_round_trip_as_scoring(fake, check):
    write(fake)
    barrier = asyncio.Barrier(6)

    async def together(call):
        if call.task in ("score", "compare"):
            await barrier.wait()

    fake.script("*", together)
    assert len((await asyncio.wait_for(check(embedder=Alike()), 20)).arguments) == 3


@pytest.mark.parametrize(("mode", "count"), [("semantic", 1), ("union", 3)])
async def test_the_very_same_sentence_needs_no_confirmation(fake, check, asked, mode, count):
    write(fake, dict.fromkeys("abc", SAME["a"]))
    assert len((await check(embedder=Alike(), merge=mode)).arguments) == count
    assert asked("compare") == []


async def test_only_a_few_pairs_are_nominated():
    camp = [f"Reason {letter}." for letter in "abcdefghi"]
    assert len(await nominate([("Claim", camp)], Alike())) == MAX_PAIRS


async def test_a_model_that_does_not_load_means_union_and_a_notice(check):
    def load():
        raise OSError("no network")

    verdict = await check(embedder=SentenceEmbedder(load))
    assert (verdict.outcome, len(verdict.arguments)) == ("true", 9)
    assert [each.key for each in verdict.notices] == ["claim.no_embeddings"]


@pytest.mark.real_model
async def test_the_real_model_nominates_paraphrases_and_little_else(fake, check, asked, capfd):
    embedder = SentenceEmbedder()
    for files in (TUNED, PLAIN):
        shares = await measure(embedder, files)
        assert shares["all", "paraphrases"][0] >= 0.85
        assert shares["all", "unrelated"][0] < 0.10
    write(fake, {**SAME, "c": "Ships have to steer around icebergs."})
    fake.script("compare", lambda _call: "same")
    verdict = await check("Icebergs float", embedder=embedder)
    assert sorted(argument.models for argument in verdict.arguments) == [["a", "b"], ["c"]]
    assert capfd.readouterr() == ("", "")
