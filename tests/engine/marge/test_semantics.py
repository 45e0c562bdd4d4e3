from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.marge.trees import by_id, entry, flat, scores, trees, weighed

MIRROR = {
    "true": "false",
    "leans_true": "leans_false",
    "disputed": "disputed",
    "leans_false": "leans_true",
    "false": "true",
}


def recursive(arguments, base, node=None):
    """DF-QuAD as the paper states it, sharing nothing with the product's code."""

    def combined(stance):
        children = [
            each for each in arguments if (each["parent"], each["stance"]) == (node, stance)
        ]
        return 1 - prod(1 - recursive(arguments, each["score"], each["id"]) for each in children)

    attack, support = combined("against"), combined("for")
    if attack >= support:
        return base - base * (attack - support)
    return base + (1 - base) * (support - attack)


@pytest.mark.parametrize(
    ("arguments", "base", "strength"),
    [
        ([], 0.35, 0.35),
        (flat(("for", 0.8)), 0.5, 0.9),
        (flat(("against", 0.65)), 0.8, 0.28),
        (flat(("for", 0.8), ("for", 0.5), ("against", 0.2)), 0.35, 0.805),
        (flat(*[("for", 0.8)] * 6, *[("against", 0.8)] * 3), 0.5, 0.503968),
        # 1 falls to 0.8 * 0.35 = 0.28 and 2 rises to 0.5 + 0.5 * 0.2 = 0.6: 0.5 - 0.5 * 0.32
        (
            flat(
                ("for", 0.8), ("against", 0.5), ("against", 0.65, "a", "1"), ("for", 0.2, "a", "2")
            ),
            0.5,
            0.34,
        ),
    ],
)
def test_values_worked_out_on_paper(arguments, base, strength):
    assert weighed(arguments, base).strength == pytest.approx(strength, abs=1e-9)


@given(trees(), scores)
def test_agrees_with_the_recursive_statement(arguments, base):
    verdict = weighed(arguments, base)
    assert verdict.strength == pytest.approx(recursive(arguments, base), abs=1e-9)
    assert 0 <= verdict.strength <= 1
    for argument in verdict.arguments:
        expected = recursive(arguments, argument.score, argument.id)
        assert argument.strength == pytest.approx(expected, abs=1e-9)
        assert 0 <= argument.strength <= 1
        without = recursive([each for each in arguments if each["id"] != argument.id], base)
        assert argument.impact == pytest.approx(verdict.strength - without, abs=1e-9)


@given(trees(), scores, scores, st.data())
def test_a_further_supporter_never_lowers_its_parent(arguments, base, score, data):
    parent = data.draw(st.sampled_from([None, *(each["id"] for each in arguments)]))
    before = weighed(arguments, base)
    after = weighed([*arguments, entry("new", "for", score, "a", parent)], base)
    if parent is not None:
        before, after = by_id(before)[parent], by_id(after)[parent]
    assert after.strength >= before.strength - 1e-12


@given(trees(), scores, st.sampled_from([0.5, 0.6, 0.9]))
def test_swapping_the_sides_mirrors_the_outcome(arguments, base, threshold):
    # A deeper argument's stance is towards its parent, so it changes sides along with the parent.
    swapped = [
        each
        if each["parent"]
        else {**each, "stance": "for" if each["stance"] != "for" else "against"}
        for each in arguments
    ]
    verdict = weighed(arguments, base, threshold=threshold)
    mirrored = weighed(swapped, 1 - base, threshold=threshold)
    assert mirrored.strength == pytest.approx(1 - verdict.strength, abs=1e-9)
    assert mirrored.outcome == MIRROR[verdict.outcome]


@given(trees(), scores, st.data())
def test_order_does_not_matter(arguments, base, data):
    first, second = weighed(arguments, base), weighed(data.draw(st.permutations(arguments)), base)
    assert first.model_dump(exclude={"created_at"}) == second.model_dump(exclude={"created_at"})


@given(trees(min_size=1), scores)
def test_the_flip_does_move_the_verdict(arguments, base):
    verdict = weighed(arguments, base)
    if flip := verdict.flip:
        named = [each for each in arguments if each["id"] in flip.arguments]
        if flip.action == "reweigh":
            named[0]["score"] = flip.score
        else:
            for each in named:
                each["parent"] = "nowhere"
        reached = {None}
        reached.update(each["id"] for each in arguments if each["parent"] in reached)
        after = weighed([each for each in arguments if each["id"] in reached], base)
        assert after.outcome.removeprefix("leans_") != verdict.outcome.removeprefix("leans_")
