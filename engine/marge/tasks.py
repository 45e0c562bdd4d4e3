"""What MArgE asks of models. The instructions are in prompts/."""

from dataclasses import replace

from engine.models.ask import Task
from engine.models.base import Call, Message
from engine.request import LANGUAGE_NAMES
from engine.run import Run

_PACKAGE = "engine.marge"

# The examples are there for small models, which follow a pattern better than an instruction.
# What scoring need not wait for follows the arguments. VERDICT tells a small model where to stop.
ARGUE = Task(
    _PACKAGE,
    "argue",
    max_tokens=600,
    examples=(
        (
            {"language": "English", "claim": "Bats are blind"},
            "KIND: fact\n"
            "AGAINST: Every bat species has working eyes.\n"
            "AGAINST: Fruit bats find their food by sight.\n"
            "ASSUMES: Blind means unable to see | Studies of bat vision\n"
            "ROLE: zoologist\nVERDICT: false",
        ),
        (
            {"language": "English", "claim": "Ice floats on water"},
            "KIND: fact\n"
            "FOR: Ice is less dense than liquid water.\n"
            "FOR: Lakes freeze from the top down.\n"
            "ASSUMES: The water is fresh | A glass of iced water\n"
            "ROLE: physicist\nVERDICT: true",
        ),
    ),
)
EXAMINE = Task(
    _PACKAGE,
    "examine",
    max_tokens=300,
    examples=(
        (
            {"claim": "Bats are blind", "argument": "Bats steer only by echoes."},
            "AGAINST: Most fruit bats cannot echolocate at all.",
        ),
    ),
)
SCORE = Task(
    _PACKAGE,
    "score",
    max_tokens=60,
    examples=(
        (
            {
                "claim": "Bats are blind",
                "stance": "against",
                "argument": "Many bats hunt by sight.",
            },
            "almost certain",
        ),
    ),
)
ESTIMATE = Task(
    _PACKAGE,
    "estimate",
    max_tokens=60,
    examples=(
        ({"statement": "Bats are blind"}, "uncertain"),
        ({"statement": "Bats are mammals"}, "certain"),
    ),
)
COMPARE = Task(_PACKAGE, "compare", max_tokens=60)
CONTEST = Task(_PACKAGE, "contest", max_tokens=60)

# Further instructions, paid for only by the calls that need them.
FROM_SOURCES = Task(_PACKAGE, "argue_from_sources", max_tokens=400)
QUOTED = Task(_PACKAGE, "score_quoted", max_tokens=0)
FIRST_HAND = Task(_PACKAGE, "score_first_hand", max_tokens=0)


def extended(call: Call, addition: Task) -> Call:
    instructions, *rest = call.messages
    joined = Message("system", f"{instructions.text}\n\n{addition.opening[0].text}")
    return replace(call, messages=(joined, *rest), max_tokens=call.max_tokens + addition.max_tokens)


def setting(run: Run) -> dict[str, object]:
    """What every call of a check is told. It comes first, as it varies least."""
    context = {"context": run.options.context} if run.options.context else {}
    return {"today": run.today.isoformat(), **context}


def brief(run: Run) -> dict[str, object]:
    """The setting, for a call that writes arguments."""
    return {
        **setting(run),
        "language": LANGUAGE_NAMES[run.language],
        "breadth": run.options.breadth,
    }
