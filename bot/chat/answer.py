"""Store what came of a check, and word it as a card."""

from sqlite_utils import Database

from bot.cards.card import Button, Card, line, worded
from bot.chat.card_buttons import verdict_card
from bot.chat.ticket import Ticket
from bot.jobs.order import Result
from engine.notice import Notice
from engine.verdict import Verdict
from locales.translator import Translator
from storage import chats, history, jobs, leftovers, search, usage
from storage.jobs import Job
from storage.leftovers import Leftover

CANCELLED = "chat.cancelled"
_MERE_TALK = ("claim.not_a_contest", "calculation.not_a_change")
_NO_NEWS = (*_MERE_TALK, "calculation.unchanged", "calculation.no_sheet")
_REFUSED_CHANGE = ("claim.", "calculation.")
# What was sent is at fault, and would fail again. A site, a busy machine or the setup may change.
_BAD_INPUT = ("request.", "source.", "calculation.no_problem", "model.no_question")
_MAY_PASS = (
    *("source.unreachable", "source.no_answer", "source.status", "source.closed"),
    *("source.redirects", "source.blank_page", "source.too_heavy"),
    *("source.private", "source.cannot_see", "source.cannot_hear"),
)
_FREE_TALK = 1000  # a day, in all chats; past that it counts as checks, so spending stays finite


def settle(db: Database, job_id: str, ticket: Ticket, result: Result, counted: bool) -> Job | None:
    """Return the decided job; None where it was deleted meanwhile."""
    if is_mere_talk(result.failure) and usage.talk_today(db) < _FREE_TALK:
        counted = False
    usage.record(db, job_id, result.usage, counted=counted)
    if (job := jobs.load(db, job_id)) is None:
        return None
    verdict = result.verdict
    if verdict:
        original = history.load(db, job.chat, job.revises) if job.revises else None
        verdict = history.save(
            db,
            job.chat,
            ticket.person.id,
            verdict,
            request=original.request if original else ticket.question.model_dump_json(),
            fingerprint=job.fingerprint if _is_complete(verdict) else None,
        )
    jobs.decide(db, job.id, verdict.id if verdict else None, result.failure)
    return jobs.load(db, job.id)


def failure_of(job: Job) -> Notice | None:
    return Notice.model_validate_json(job.failure) if job.failure else None


def is_mere_talk(failure: Notice | None) -> bool:
    return failure is not None and failure.key in _MERE_TALK


def close(
    db: Database,
    job: Job,
    messages: list[str | None],
    keep_for_retry: bool,
    leftover: Leftover | None,
) -> None:
    """After delivery. A reply to any of `messages` is from now on about the job's verdict."""
    current = jobs.load(db, job.id) or job  # the chat may have moved
    progress = current.message if job.verdict else None
    for message in filter(None, {*messages, progress}):
        chats.set_subject(db, current.chat, message, chats.Subject(verdict=job.verdict))
    if leftover:
        leftovers.add(db, leftover)
    (jobs.keep_for_retry if keep_for_retry else jobs.remove)(db, job.id)


def _is_complete(verdict: Verdict) -> bool:
    """Only such a verdict is given again: a second try may well do better than the others."""
    unread = any(source.problem for source in verdict.sources)
    return not (verdict.missing or verdict.revision or unread or verdict.outcome == "unreliable")


def answer_card(db: Database, job: Job, ticket: Ticket) -> Card | None:
    """None where there is nothing to say."""
    t = Translator(ticket.language)
    if failure := failure_of(job):
        return _failure_card(job, failure, ticket, t)
    if not job.verdict or not (record := history.load(db, job.chat, job.verdict)):
        return None
    verdict = record.verdict
    t = Translator(verdict.language)  # a picture or a recording tells its language only when read
    similar = None if job.revises else search.similar(db, job.chat, verdict.text, job.verdict)
    if similar is None:
        return verdict_card(verdict, t)
    return verdict_card(verdict, t, Button(t("chat.button.similar", id=similar), f"open:{similar}"))


def _failure_card(job: Job, failure: Notice, ticket: Ticket, t: Translator) -> Card | None:
    if ticket.overheard and failure.key in _NO_NEWS:
        return None
    if job.revises and failure.key.startswith(_REFUSED_CHANGE):
        return Card([line(worded(failure, t))])
    lines = [line(worded(failure, t))]
    if failure.key != CANCELLED:
        lines.insert(0, line(t("chat.failed")))
    if failure.key.startswith(_BAD_INPUT) and failure.key not in _MAY_PASS:
        return Card(lines)
    return Card(lines, [[Button(t("chat.button.retry"), f"retry:{job.id}")]])
