"""Short ways to write scored trees, and a strategy for random ones."""

from hypothesis import strategies as st

from engine.marge.weigh import weigh
from engine.options import Options


def entry(id_, stance, score, models="a", parent=None):
    """`models` is a string of one-letter names."""
    place = {"id": id_, "parent": parent, "stance": stance}
    return {**place, "text": f"Argument {id_}", "models": list(models), "score": score}


def flat(*rows):
    return [entry(str(number), *row) for number, row in enumerate(rows, 1)]


def weighed(arguments, base_score=0.5, **options):
    return weigh(
        {"text": "t", "base_score": base_score, "arguments": arguments}, Options(**options)
    )


def by_id(verdict):
    return {argument.id: argument for argument in verdict.arguments}


scores = st.floats(0, 1) | st.sampled_from([0.05, 0.2, 0.35, 0.5, 0.65, 0.8, 0.95])


@st.composite
def trees(draw, min_size=0):
    arguments = []
    for number in range(draw(st.integers(min_size, 14))):
        parent = draw(st.none() | st.sampled_from([None, *(each["id"] for each in arguments)]))
        stance = draw(st.sampled_from(["for", "against"]))
        models = draw(st.sampled_from(["a", "b", "c", "ab"]))
        arguments.append(entry(str(number), stance, draw(scores), models, parent))
    return arguments
