"""Start checks: new ones, and the buttons that ask again."""

from dataclasses import replace

from bot.cards.card import Button, line, worded
from bot.chat.card_buttons import verdict_card
from bot.chat.commands.help import explain
from bot.chat.events import Message
from bot.chat.ticket import Question, Ticket, job_id_for
from bot.chat.turn import Turn
from engine.evidence.kinds import problem_with
from engine.intake.language import detect_language
from engine.notice import ArbiterError
from engine.options import Options
from engine.request import MAX_TEXT, Request, enforce_limits
from storage import history, jobs
from storage.jobs import Job


async def ask(turn: Turn, message: Message, unless_about: int | None = None) -> None:
    """With `unless_about`, the text is first tried as a reply to that verdict."""
    text = "\n".join(filter(None, (message.quoted.strip(), message.text.strip())))
    if not (text or message.attachments or message.links):
        await explain(turn, message)
        return
    turn.speak(detect_language(text[:MAX_TEXT], turn.person.language))
    if message.cut and not turn.place.private:  # the bot may not be allowed to hear the rest
        await turn.tell(turn.t("chat.may_be_cut", end=" ".join(text[-40:].split())))
    request = Request(
        text=text,
        answers=message.answers,
        as_calculation=message.command == "calc",
        language=turn.language if text else turn.choices.get("language"),
        links=message.links,
        options=turn.options,
    )
    question = await readable(turn, Question(request=request, attachments=message.attachments))
    if question is None:
        return
    record = await turn.store.read(history.earlier, turn.place.chat, _fingerprint(turn, question))
    if record is None:
        await start(turn, question, revises=unless_about, may_be_new=bool(unless_about))
        return
    verdict, t = record.verdict, turn.t
    card = verdict_card(verdict, t, Button(t("chat.button.again"), f"again:{verdict.id}"))
    note = line(t("chat.earlier", date=t.date(verdict.created_at.date())))
    await turn.send_card(replace(card, lines=[*card.lines, note]), verdict.id)


async def again(turn: Turn, id_: int) -> None:
    await start(turn, question_of(turn, await turn.record(id_), turn.options))


async def deeper(turn: Turn, id_: int) -> None:
    deep = turn.options.model_copy(update={"profile": "deep", "depth": None, "rounds": None})
    await start(turn, question_of(turn, await turn.record(id_), deep))


async def retry(turn: Turn, job_id: str) -> None:
    job, ticket = await _job(turn, job_id)
    if job.state == "waiting":
        raise ArbiterError("storage.already_running")
    message = turn.press.message if turn.press else None
    place = ticket.place.model_copy(update={"fallback": turn.place.fallback})  # the old one expires
    mine = ticket.model_copy(update={"place": place, "person": turn.person, "overheard": False})
    fresh = Job(
        # From the failed job's id, so that two presses make one check.
        id=job_id_for(job.id),
        chat=job.chat,
        ticket=mine.model_dump_json(),
        fingerprint=job.fingerprint,
        revises=job.revises,
        message=message,
    )
    await turn.services.checks.start(fresh, mine)
    await turn.store.write(jobs.remove, job.id)


async def cancel(turn: Turn, job_id: str) -> None:
    _, ticket = await _job(turn, job_id)
    if ticket.person.id != turn.person.id:
        await turn.require_admin("chat.author_only")
    if not turn.services.checks.cancel(job_id):
        raise ArbiterError("chat.check_ended")


async def _job(turn: Turn, job_id: str) -> tuple[Job, Ticket]:
    job = await turn.store.read(jobs.load, job_id)
    if job is None or job.chat != turn.place.chat:
        raise ArbiterError("chat.check_ended")
    ticket = Ticket.model_validate_json(job.ticket)
    turn.speak(ticket.language)
    return job, ticket


async def readable(turn: Turn, question: Question) -> Question | None:
    """Say at once which files cannot be read. With no source left, there is no check."""
    enforce_limits(question.request, pending_files=len(question.attachments))
    settings = turn.services.settings
    can = {"can_see": bool(settings.picture_reader), "can_hear": bool(settings.transcriber)}
    problems = [problem_with(a.name, a.media_type, a.size, **can) for a in question.attachments]
    if not any(problems):
        return question
    await turn.tell("\n".join(worded(problem, turn.t) for problem in problems if problem))
    left = tuple(a for a, bad in zip(question.attachments, problems, strict=True) if not bad)
    return question.model_copy(update={"attachments": left}) if left else None


def question_of(turn: Turn, record: history.Record, options: Options) -> Question:
    stored = Question(request=Request(text=record.verdict.text))
    if record.request:
        stored = Question.model_validate_json(record.request)
    return stored.with_request(options=options, language=turn.language)


def _fingerprint(turn: Turn, question: Question) -> str:
    return question.fingerprint(turn.services.settings.panel_fingerprint())


async def start(
    turn: Turn,
    question: Question,
    *,
    revises: int | None = None,
    overheard: bool = False,
    may_be_new: bool = False,
) -> None:
    ticket = Ticket(
        question=question,
        place=turn.place,
        person=turn.person,
        language=turn.language,
        overheard=overheard,
        may_be_new=may_be_new,
    )
    job = Job(
        id=job_id_for(turn.id),
        chat=turn.place.chat,
        ticket=ticket.model_dump_json(),
        fingerprint=_fingerprint(turn, question),
        revises=revises,
    )
    await turn.services.checks.start(job, ticket, once=turn.press is not None)  # people press twice
