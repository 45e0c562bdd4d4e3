"""Simulated models. Each request is dealt a recorded question, and each seat one real model's part.

A reply depends only on what is asked, so every profile meets the same panel.
"""

import json
from random import Random
from statistics import fmean

from engine.marge.labels import LABELS
from tests.bench.wording import phrase, same_point, sentence
from tests.engine.engines import is_control
from tests.fakes.model_requests import count_tokens

MODELS = ("one", "two", "three")

_LANGUAGES = {"English": "en", "Russian": "ru"}
_GIVES_IN = 0.5  # the share of outvoted agents; the rest hold out to the last round
_UNCLAIMED = 0.35  # the score of a point for a side that nobody takes
# Without the recordings: a sure panel, and solutions of their median length.
_AGREED_ANSWERS, _AGREED_SOLUTIONS = [[(True, 0.9)] * 4], [[("", 150)] * 3]


def read_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


class SimulatedPanel:
    """A script for the fake endpoint's "*". With `rewrites`, no agent just answers `keep`."""

    def __init__(self, data, *, rewrites=False):
        self._rewrites = rewrites
        self._answers, self._solutions = _AGREED_ANSWERS, _AGREED_SOLUTIONS
        if data:
            questions = read_lines(data / "panel_answers.jsonl")
            self._answers = [list(question["answers"].values()) for question in questions]
            self._solutions = [
                [(each["answer"], count_tokens(each["text"])) for each in row["solutions"].values()]
                for row in read_lines(data / "recorded_solutions.jsonl")
            ]

    def __call__(self, call):
        reply = getattr(self, f"_{call.task}", None)
        # The tests' own replies quote passages and total tables.
        if reply is None or is_control(call) or call.data.keys() & {"passages", "tables"}:
            return None
        asked = [call.data.get(key) for key in ("claim", "argument", "problem", "theirs", "answer")]
        language = _LANGUAGES.get(call.data.get("language"), "en")
        return reply(call.data, call.model, language, Random(f"{call.model} {asked}"))

    def _judgements(self, claim):
        """The three seats' answers and confidences, and then the scorer's."""
        chance = Random(claim)
        return chance.sample(chance.choice(self._answers), 4)

    def _argue(self, data, model, language, chance):
        believes, _ = self._judgements(data["claim"])[MODELS.index(model)]
        premise = " ".join(phrase("argument", language, chance).split()[:8])
        return "\n".join(
            [
                "KIND: fact",
                *([f"CLAIM: {data['claim'].rstrip('?')}"] if "?" in data["claim"] else []),
                *_points(believes, language, chance),
                f"ASSUMES: {premise} | {phrase('label', language, chance)}",
                f"ROLE: {'market analyst' if language == 'en' else 'аналитик рынка'}",
                f"VERDICT: {'true' if believes else 'false'}",
            ]
        )

    def _examine(self, data, model, language, chance):
        believes, _ = self._judgements(data["argument"])[MODELS.index(model)]
        return "\n".join(_points(believes, language, chance))

    def _score(self, data, *_):
        seats = self._judgements(data["claim"])[:3]
        backing = [sure for believes, sure in seats if believes == (data["stance"] == "for")]
        return _label(fmean(backing or [_UNCLAIMED]))

    def _estimate(self, data, *_):
        believes, sure = self._judgements(data["statement"])[3]
        return _label(sure if believes else 1 - sure)

    def _compare(self, data, *_):
        return "same" if same_point(data["a"], data["b"]) else "different"

    def _camps(self, problem):
        """Each seat's camp, 0 being the largest, and the length of its solution in tokens."""
        chance = Random(problem)
        dealt = chance.sample(chance.choice(self._solutions), 3)
        answers = [answer for answer, _ in dealt]
        camps = sorted(dict.fromkeys(answers), key=answers.count, reverse=True)
        return {m: (camps.index(a), size) for m, (a, size) in zip(MODELS, dealt, strict=True)}

    def _solve(self, data, model, language, chance):
        return _sheet(data, *self._camps(data["problem"])[model], language, chance)

    def _advise(self, _data, _model, language, chance):
        return _remarks(3, language, chance)

    def _review(self, _data, _model, language, chance):
        advice, error = _remarks(2, language, chance), phrase("label", language, chance)
        return f"advice: {advice}\nerror: {error}"

    def _revise(self, data, model, language, chance):
        camp, size = self._camps(data["problem"])[model]
        dissents = " + 1" in data["yours"]
        moves = dissents and Random(f"{model} {data['problem']}").random() < _GIVES_IN
        lines = [
            f"{voice}: {'accept' if moves else 'reject'} | {_remarks(1, language, chance)}"
            for voice in [*data.get("advice", ()), *data.get("people", ())]
        ]
        sheet = _sheet(data, camp if dissents and not moves else 0, size, language, chance)
        return "\n".join([*lines, sheet if moves or self._rewrites else "keep"])


def _points(believes, language, chance):
    """Two for its own side; the third is for the other side half the time."""
    sides = [believes, believes, believes == (chance.random() < 0.5)]
    return [f"{'FOR' if s else 'AGAINST'}: {sentence('argument', language, chance)}" for s in sides]


def _label(score):
    return min(LABELS, key=lambda label: abs(LABELS[label] - score))


def _remarks(count, language, chance):
    return " ".join(sentence("remark", language, chance) for _ in range(count))


def _sheet(data, camp, tokens, language, chance):
    """Steps are added until it is as long as the recorded solution. Camps differ in the last."""

    def line(name, formula):
        return f"{name} = {formula} | {phrase('label', language, chance)}"

    given = {f"given_{ref}": ref for ref in data["numbers"]}
    lines = [line(name, ref) for name, ref in given.items()]
    last = f"({' + '.join(given)}) * 100 / 100"
    while count_tokens("\n".join([*lines, line("result", last)])) < tokens - 6:
        lines.append(line(name := f"step_{len(lines)}", last))
        last = f"{name} + {next(iter(given))} - {next(iter(given))}"
    return "\n".join([*lines, line("result", f"({last}) * (1{' + 1' * camp})")])
