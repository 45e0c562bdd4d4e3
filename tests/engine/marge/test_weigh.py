import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.marge.weigh import MAX_ARGUMENTS, MAX_DEPTH, weigh
from engine.notice import ArbiterError
from engine.options import Options
from locales.translator import LANGUAGES, Translator
from tests.engine.marge.trees import by_id, entry, weighed

GOOD = entry("1", "for", 0.8)


def chain(length):
    return [entry(n, "for", 0.5, "a", n - 1 if n else None) for n in range(length)]


def test_whole_numbers_are_ids_and_zero_is_a_parent():
    arguments = by_id(weighed([entry(1, "Against", 1, "b", 0), entry(0, "for", 0.8)]))
    assert (arguments["1"].parent, arguments["0"].strength) == ("0", 0)


def test_only_ids_stances_and_scores_are_needed():
    verdict = weigh({"arguments": [{"id": "x", "stance": "for", "score": 0.8}]}, Options())
    assert verdict.strength == pytest.approx(0.9)


def test_trees_at_the_limits_are_weighed():
    assert len(weighed(chain(MAX_DEPTH)).arguments) == MAX_DEPTH
    wide = [entry(n, "for", 0.001) for n in range(MAX_ARGUMENTS)]
    assert weighed(wide).strength == pytest.approx(1 - 0.999**MAX_ARGUMENTS / 2)


@pytest.mark.parametrize(
    ("document", "problem"),
    [
        ([], "shape"),
        ({"text": "no arguments"}, "shape"),
        ({"text": 5, "arguments": []}, "shape"),
        ({"base_score": 50, "arguments": []}, "base_score"),
        ({"arguments": ["text"]}, "no_id"),
        ({"arguments": [{**GOOD, "id": True}]}, "no_id"),
        ({"arguments": [GOOD, {**GOOD, "id": 1}]}, "duplicate_id"),
        ({"arguments": [{**GOOD, "parent": "7"}]}, "unknown_parent"),
        ({"arguments": [{**GOOD, "parent": ["1"]}]}, "unknown_parent"),
        ({"arguments": [{**GOOD, "parent": "1"}]}, "cycle"),
        ({"arguments": [entry(1, "for", 1, "a", 2), entry(2, "for", 1, "a", 1)]}, "cycle"),
        ({"arguments": [{**GOOD, "stance": "maybe"}]}, "stance"),
        *(
            ({"arguments": [{**GOOD, "score": score}]}, "score")
            for score in (-0.1, 1.1, float("nan"), float("inf"), None, "high", True, 10**400)
        ),
        ({"arguments": [{**GOOD, "models": [1]}]}, "text"),
        ({"arguments": chain(MAX_DEPTH + 1)}, "too_deep"),
        ({"arguments": [GOOD] * (MAX_ARGUMENTS + 1)}, "too_large"),
    ],
)
def test_a_bad_tree_gets_one_line_that_names_the_cause(document, problem):
    with pytest.raises(ArbiterError) as refusal:
        weigh(document, Options())
    notice = refusal.value.notice
    assert notice.key == f"claim.tree.{problem}"
    for language in LANGUAGES:
        assert len(Translator(language)(notice.key, **notice.values)) < 160


anything = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.sampled_from(["for", "1", ""]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=4,
)


@given(st.sampled_from(list(GOOD)), anything)
def test_any_value_in_any_field_is_weighed_or_refused(field, value):
    try:
        assert 0 <= weighed([{**GOOD, field: value}]).strength <= 1
    except ArbiterError as error:
        assert error.notice.key.startswith("claim.tree.")
