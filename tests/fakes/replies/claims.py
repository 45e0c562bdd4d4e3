"""Scripted replies for claims. By default the panel agrees that the claim is true.

The functions that take `fake` script another panel: `disputed_panel(fake)`.
"""

import re

from engine.selfcheck import STATEMENTS

# Three a seat: two for the side that the seat believes, and a weak one for the other side.
_POINTS = {
    "English": [
        "Published measurements point the same way.",
        "Independent teams have repeated the result.",
        "Some early surveys used small samples.",
        "The mechanism behind it is well understood.",
        "No rival explanation fits all of the facts.",
        "Cause and effect are hard to tell apart here.",
        "Everyday practice bears this out.",
        "Standard reference books say so too.",
        "A few unusual cases remain unexplained.",
    ],
    "Russian": [
        "Опубликованные измерения говорят об одном и том же.",
        "Независимые команды повторили этот результат.",
        "В ранних опросах были небольшие выборки.",
        "Механизм этого явления хорошо изучен.",
        "Ни одно другое объяснение не согласуется со всеми фактами.",
        "Причину и следствие здесь трудно различить.",
        "Повседневная практика подтверждает такой вывод.",
        "То же самое написано в справочниках.",
        "Несколько необычных случаев остаются без объяснения.",
    ],
}
_WORDS = {
    "English": {
        "roles": ("statistician", "economist", "practitioner"),
        "assumes": "Past results still apply | A fresh measurement",
        "sourced": "The source addresses this directly.",
        "next": "Attach the announcement or a link to it.",
        "deeper": "Review {number} of “{argument}” reaches the same conclusion.",
        "doubt": "The data behind “{argument}” is thin.",
    },
    "Russian": {
        "roles": ("статистик", "экономист", "практик"),
        "assumes": "Прежние результаты всё ещё верны | Новое измерение",
        "sourced": "Источник говорит об этом прямо.",
        "next": "Приложите объявление или ссылку на него.",
        "deeper": "Обзор {number} довода «{argument}» приходит к тому же выводу.",
        "doubt": "Данных в пользу довода «{argument}» мало.",
    },
}
_WEAK = (
    *(point[:-1] for points in _POINTS.values() for point in points[2::3]),
    *(words["doubt"].partition("{")[0] for words in _WORDS.values()),
)


def opinion(call, believes=True, kind="fact"):
    """A generator's whole reply. It quotes a passage where it is given one."""
    language, seat = call.data["language"], call.data["seat"] - 1
    words = _WORDS[language]
    own, other = ("FOR", "AGAINST") if believes else ("AGAINST", "FOR")
    points = _POINTS[language][seat % 3 * 3 :][:3]
    if seat >= 3:
        points = [f"{point[:-1]} ({seat + 1})." for point in points]
    if passages := call.data.get("passages"):
        points[0] = f"{words['sourced']} | {_quotation(passages, call.data['claim'])}"
    lines = [f"{key}: {point}" for key, point in zip((own, own, other), points, strict=True)]
    return "\n".join(
        [
            f"KIND: {kind}",
            f"ROLE: {words['roles'][seat % 3]}",
            *lines[: call.data["breadth"]],
            f"ASSUMES: {words['assumes']}",
            f"VERDICT: {'true' if believes else 'false'}",
        ]
    )


def disputed_panel(fake):
    """The first seat believes the claim and the others do not; the tree ends near a tie."""
    fake.script("argue", lambda call: opinion(call, believes=call.data["seat"] == 1))
    fake.script("estimate", lambda call: _control(call) or "moderately certain")


def refuting_panel(fake):
    """Every seat finds the claim false."""
    fake.script("argue", lambda call: opinion(call, believes=False))
    fake.script("estimate", lambda call: _control(call) or "uncertain")


def uncheckable_panel(fake, kind="recent"):
    """`kind` is recent, private, opinion or question. A passage makes the first two checkable."""

    def reply(call):
        if call.data.get("passages") and kind in ("recent", "private"):
            return opinion(call, kind=kind)
        return f"KIND: {kind}\nNEXT: {_WORDS[call.data['language']]['next']}"

    fake.script("argue", reply)


def _quotation(passages, claim):
    """The sentence that shares the most words with the claim."""
    claimed = set(re.findall(r"\w+", claim.lower()))
    sentences = [
        (passage["id"], sentence.split()[:30])
        for passage in passages
        for sentence in re.split(r"(?<=[.!?])\s+|\n\n", passage["text"])
    ]

    def fit(sentence):
        words = sentence[1]
        return len(words) > 2, len(claimed & set(re.findall(r"\w+", " ".join(words).lower())))

    id_, words = max(sentences, key=fit)
    return f"{id_} | {' '.join(words)}"


def _control(call):
    """The right label for a statement of the self-check, or None for any other."""
    return {True: "certain", False: "uncertain"}.get(STATEMENTS.get(call.data["statement"]))


def _examine(call):
    words, argument = _WORDS[call.data["language"]], call.data["argument"].rstrip(".")
    backing = [f"FOR: {words['deeper'].format(number=n, argument=argument)}" for n in (1, 2)]
    doubt = f"AGAINST: {words['doubt'].format(argument=argument)}"
    if argument.startswith(_WEAK):
        backing = [line.replace("FOR", "AGAINST", 1) for line in backing]
        doubt = doubt.replace("AGAINST", "FOR", 1)
    lines = [*backing, doubt]
    return "\n".join(lines[: call.data["breadth"]])


def _score(call):
    if call.data["argument"].startswith(_WEAK):
        return "almost uncertain"
    return "certain" if "quote" in call.data else "almost certain"


def _contest(call):
    """A sentence is a reason against the claim; a question or a word or two is chatter."""
    reply = call.data["reply"]
    thanks = re.search(r"thank|спасибо", reply, re.IGNORECASE)
    return "NONE" if thanks or "?" in reply or len(reply.split()) < 3 else "AGAINST CLAIM 1"


REPLIES = {
    "argue": opinion,
    "examine": _examine,
    "score": _score,
    "estimate": lambda call: _control(call) or "almost certain",
    "compare": lambda _call: "different",
    "contest": _contest,
}
