"""Verdicts of a given size, put straight into a history."""

from random import Random

from engine.marge.labels import LABELS
from engine.marge.weigh import weigh
from engine.options import Options
from storage import history
from tests.bench.wording import LANGUAGES, sentence

_DISTINCT = 200


def claim_verdict(chance, arguments, language="en"):
    """Nine arguments are about the claim, and any more are about those."""
    tree = [
        {
            "id": number,
            "parent": chance.randint(1, 9) if number > 9 else None,
            "stance": chance.choice(["for", "against"]),
            "text": sentence("argument", language, chance),
            "models": [chance.choice("abc")],
            "score": chance.choice(list(LABELS.values())),
        }
        for number in range(1, arguments + 1)
    ]
    text = sentence("claim", language, chance)
    return weigh({"text": text, "language": language, "arguments": tree}, Options(merge="union"))


def fill(db, chat, count):
    """Real verdicts first; the rest are copies of their rows, which is far quicker."""
    chance = Random(0)
    verdicts = [claim_verdict(chance, 9, LANGUAGES[n % 2]) for n in range(_DISTINCT)]
    first, *_, last = (history.save(db, chat, chat, verdict).id for verdict in verdicts)
    columns = "chat, author, created_at, kind, outcome, text, document"
    for shift in range(_DISTINCT, count, _DISTINCT):
        db.execute(
            f"INSERT INTO verdicts (id, {columns})"
            f" SELECT id + ?, {columns} FROM verdicts WHERE id BETWEEN ? AND ?",
            [shift, first, last],
        )
        db.execute(
            "INSERT INTO search (rowid, scope, words)"
            " SELECT rowid + ?, scope, words FROM search WHERE rowid BETWEEN ? AND ?",
            [shift, first, last],
        )
