"""A person changes a verdict's tree. Each change is a new revision; the old verdict stays."""

from collections.abc import Sequence
from datetime import UTC, datetime

from engine.base_verdict import Change, Revision, Usage
from engine.marge import tasks
from engine.marge.decide import UNDECIDABLE, decide, overall
from engine.marge.labels import read_score
from engine.marge.objection import Add, Reweigh, Strike, read_by_model, read_plain
from engine.marge.opinion import Point
from engine.marge.score import scoring_call
from engine.marge.verdict import Argument, ClaimVerdict, Stance
from engine.marge.weigh import is_score
from engine.marge.wording import plain, sentence_key
from engine.models.ask import ask
from engine.notice import ArbiterError
from engine.run import Run

MAX_ARGUMENT = 1_000  # characters


async def contest(verdict: ClaimVerdict, text: str, author: str, run: Run) -> ClaimVerdict:
    """Act on a free-text reply to a verdict."""
    _check_length(text)
    objection = read_plain(text)
    if objection is None and plain(text):
        objection = await read_by_model(verdict, text, run)
    match objection:
        case Strike(ids):
            return _strike_all(verdict, ids, author)
        case Reweigh(id_, score):
            return reweigh(verdict, id_, score, author)
        case Add(words, stance, parent, part):
            return await add_argument(verdict, words, stance, parent, author, run, part)
    raise ArbiterError("claim.not_a_contest")


def strike(verdict: ClaimVerdict, id_: str, author: str) -> ClaimVerdict:
    """Remove an argument, and with it those about it."""
    return _strike_all(verdict, [id_], author)


def reweigh(verdict: ClaimVerdict, id_: str, score: float, author: str) -> ClaimVerdict:
    if not is_score(score):
        raise ArbiterError("claim.bad_weight")
    draft = verdict.model_copy(deep=True)
    _, argument = _find(draft, id_)
    change = Change(
        action="reweighed", subject=argument.id, before=_text(argument.score), after=_text(score)
    )
    argument.score = float(score)
    return _revised(verdict, draft, [change], author)


async def add_argument(
    verdict: ClaimVerdict,
    text: str,
    stance: Stance,
    parent: str | None,
    author: str,
    run: Run,
    part: int | None = None,
) -> ClaimVerdict:
    """Score a person's argument and add it. `part` picks one of several claims, from 1."""
    _check_length(text)
    text = " ".join(text.split())
    if not plain(text):
        raise ArbiterError("claim.empty_argument")
    draft = verdict.model_copy(deep=True)
    if parent is None:
        home = _part(draft, part)
        about = home.statement
    else:
        home, target = _find(draft, parent)
        parent, about = target.id, target.text
    for other in home.arguments:
        if (other.parent, sentence_key(other.text)) == (parent, sentence_key(text)):
            raise ArbiterError("claim.already_made", id=other.id)
    call = scoring_call(run, "contest/score", about, Point(stance, text))
    score = await ask(run.scorer, tasks.extended(call, tasks.FIRST_HAND), read_score)
    taken = [each.id for claim in draft.claims for each in claim.arguments] + draft.struck
    id_ = str(max((int(each) for each in taken if each.isdecimal()), default=0) + 1)
    home.arguments.append(
        Argument(id=id_, parent=parent, stance=stance, text=text, person=author, score=score)
    )
    change = Change(action="added", subject=id_, after=_text(score))
    return _revised(verdict, draft, [change], author)


def _strike_all(verdict: ClaimVerdict, ids: Sequence[str], author: str) -> ClaimVerdict:
    draft = verdict.model_copy(deep=True)
    changes = []
    for home, argument in [_find(draft, id_) for id_ in ids]:
        home.arguments.remove(argument)  # `decide` drops what hung on it
        changes.append(Change(action="struck", subject=argument.id, before=_text(argument.score)))
    return _revised(verdict, draft, changes, author)


def _revised(
    old: ClaimVerdict, draft: ClaimVerdict, changes: list[Change], author: str
) -> ClaimVerdict:
    if draft.parts:
        draft.parts = [decide(part) for part in draft.parts]
        if old.outcome in UNDECIDABLE:
            for part in draft.parts:
                part.outcome = part.outcome if part.outcome in UNDECIDABLE else old.outcome
        else:
            draft.outcome = overall(draft.parts)
    else:
        draft = decide(draft)
    left = {each.id for claim in draft.claims for each in claim.arguments}
    draft.struck += [each.id for c in old.claims for each in c.arguments if each.id not in left]
    draft.id, draft.usage, draft.created_at = None, Usage(), datetime.now(UTC)
    draft.revision = Revision(
        of=old.id,
        author=author,
        changes=changes,
        outcome_before=old.outcome,
        value_before=None if old.parts else _text(old.strength),
    )
    return draft


def _find(verdict: ClaimVerdict, id_: str) -> tuple[ClaimVerdict, Argument]:
    wanted = id_.strip().lstrip("#№")
    for claim in verdict.claims:
        for argument in claim.arguments:
            if argument.id == wanted:
                return claim, argument
    if wanted in verdict.struck:
        raise ArbiterError("claim.already_struck", id=wanted)
    raise ArbiterError("claim.no_such_argument", id=wanted[:40])


def _part(verdict: ClaimVerdict, number: int | None) -> ClaimVerdict:
    if not verdict.parts:
        return verdict
    if number is None or not 1 <= number <= len(verdict.parts):
        raise ArbiterError("claim.which_claim")
    return verdict.parts[number - 1]


def _check_length(text: str) -> None:
    if len(text) > MAX_ARGUMENT:
        raise ArbiterError("claim.long_argument", limit=MAX_ARGUMENT)


def _text(value: float) -> str:
    return f"{value:.6f}".rstrip("0").rstrip(".")
