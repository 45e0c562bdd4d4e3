import pytest

from tests.engine.marge.trees import by_id, entry, flat, weighed

UNANIMOUS = [("for", 0.8, "a"), ("for", 0.95, "b"), ("for", 0.8, "c")]


@pytest.mark.parametrize(
    ("rows", "outcome", "reservations"),
    [
        (UNANIMOUS, "true", []),
        ([("against", score, model) for _, score, model in UNANIMOUS], "false", []),
        ([*UNANIMOUS, ("against", 0.35, "a")], "true", []),
        ([("for", 0.2, model) for model in "abc" * 3], "leans_true", ["weak_arguments"]),
        ([*UNANIMOUS[:2], ("for", 0.65, "c")], "leans_true", ["weak_arguments"]),
        ([*UNANIMOUS[:2], ("against", 0.2, "c")], "leans_true", ["panel_divided"]),
        ([("for", 0.95, "a")] * 3, "leans_true", ["one_model"]),
        ([("for", 0.95, "")] * 3, "leans_true", ["no_authors"]),
        ([("for", 0.95, "abc")], "leans_true", ["fragile"]),
        (
            [*[("for", 0.8, m) for m in "aabbcc"], *[("against", 0.8, m) for m in "abc"]],
            "disputed",
            [],
        ),
        ([], "disputed", []),
    ],
)
def test_outcomes(rows, outcome, reservations):
    verdict = weighed(flat(*rows))
    assert (verdict.outcome, verdict.reservations) == (outcome, reservations)


def test_weak_supporters_do_not_make_a_weak_argument_strong():
    arguments = flat(*[("for", 0.2, model) for model in "abc"])
    arguments += [entry(f"{id_}.{n}", "for", 0.5, "a", id_) for id_ in "123" for n in range(5)]
    verdict = weighed(arguments)
    assert by_id(verdict)["1"].strength > 0.95
    assert verdict.outcome == "leans_true"


def test_a_side_that_one_model_carries_only_leans():
    rows = [("for", 0.95, "a"), ("for", 0.95, "a"), ("for", 0.8, "b"), ("against", 0.75, "")]
    assert weighed(flat(*rows)).reservations == ["fragile"]


def test_the_scorers_estimate_cannot_make_a_tie_firm():
    rows = [*[("for", 0.8, m) for m in "aabbcc"], *[("against", 0.8, m) for m in "abc"]]
    verdict = weighed(flat(*rows), base_score=0.95)
    assert (verdict.outcome, verdict.reservations) == ("leans_true", ["estimate_decides"])


@pytest.mark.parametrize(("base_score", "reservations"), [(0.35, []), (0.2, ["scorer_dissents"])])
def test_a_panel_that_the_scorer_flatly_contradicts_only_leans(base_score, reservations):
    assert weighed(flat(*UNANIMOUS), base_score).reservations == reservations


@pytest.mark.parametrize(
    ("score", "stance", "outcome"),
    [(0.5, "for", "disputed"), (0.65, "for", "leans_true"), (0.5, "against", "disputed")],
)
def test_the_threshold_widens_the_disputed_band_both_ways(score, stance, outcome):
    assert weighed(flat((stance, score)), threshold=0.75).outcome == outcome


def test_ranking_stays_meaningful_where_both_sides_saturate():
    rows = [*[("for", 0.9)] * 30, *[("against", 0.9)] * 20, ("against", 0.2), ("for", 0.95)]
    verdict = weighed(flat(*rows))
    assert [verdict.arguments[0].id, verdict.arguments[-1].id] == ["52", "51"]
    assert by_id(verdict)["52"].impact > by_id(verdict)["1"].impact > 0


def test_ranking_follows_impact():
    verdict = weighed(
        flat(("for", 0.35), ("for", 0.8), ("against", 0.5), ("against", 0.2, "b", "2"))
    )
    impacts = [abs(argument.impact) for argument in verdict.arguments]
    assert impacts == sorted(impacts, reverse=True)


def test_a_rebuttal_is_the_strongest_attacker_or_else_the_strongest_opposite():
    rows = [("for", 0.8), ("for", 0.5), ("against", 0.35), ("against", 0.65)]
    rows += [("against", 0.2, "b", "1"), ("against", 0.5, "b", "1")]
    arguments = by_id(weighed(flat(*rows)))
    assert [arguments[id_].rebuttal for id_ in "125"] == ["6", "4", None]


def test_the_flip_is_the_nearest_label_that_does_it():
    flip = weighed(flat(("for", 0.8), ("against", 0.65, "b"))).flip
    assert (flip.action, flip.arguments, flip.score) == ("reweigh", ["1"], 0.65)
    assert flip.to == "disputed"
    assert weighed(flat(("for", 0.85), ("against", 0.8, "b"))).flip.to == "true"


def test_the_flip_strikes_several_where_no_one_change_is_enough():
    flip = weighed(flat(*UNANIMOUS)).flip
    assert (flip.action, sorted(flip.arguments)) == ("strike", ["1", "2", "3"])


def test_assumptions_name_what_models_contradict_and_what_the_verdict_hangs_on():
    divided = weighed(flat(("for", 0.8, "a"), ("against", 0.65, "b")))
    assert [(each.why, each.arguments) for each in divided.assumptions] == [
        ("contradicted", ["1", "2"]),
        ("contradicted", ["2", "1"]),
    ]
    alone = weighed(flat(("for", 0.8, "ab"), ("for", 0.05, "a")))
    assert [(each.why, each.text) for each in alone.assumptions] == [("pivotal", "Argument 1")]
    assert weighed(flat(*UNANIMOUS)).assumptions == []
