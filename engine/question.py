"""Settle what is being asked, once a request's sources have been read."""

from dataclasses import replace

from engine.evidence.links import without_links
from engine.evidence.types import Evidence
from engine.notice import ArbiterError
from engine.request import Request, enforce_limits


def settle_question(request: Request, evidence: Evidence) -> tuple[Request, Evidence]:
    problems = [note.problem for note in evidence.notes if note.problem]
    # The text was about these sources, so it is not judged in their place.
    if problems and len(problems) == len(evidence.notes):
        raise ArbiterError(problems[0].key, **problems[0].values)
    if not evidence.notes or any(map(str.isalnum, without_links(request.text))):
        return request, evidence
    heard = [note for note in evidence.notes if note.transcript]
    if not heard:
        raise ArbiterError("model.no_question")
    request = request.model_copy(update={"text": "\n\n".join(note.transcript for note in heard)})
    enforce_limits(request)
    # What has become the claim is no evidence for itself.
    titles = {note.title for note in heard}
    passages = tuple(passage for passage in evidence.passages if passage.title not in titles)
    return request, replace(evidence, passages=passages)
