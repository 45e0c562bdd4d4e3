"""What passes through the queue, between `serve` and whichever process does the check."""

from pydantic import BaseModel

from engine.base_verdict import Usage
from engine.notice import Notice
from engine.progress import Progress
from engine.request import Request
from engine.verdict import Verdict

CHECKER_LOST = "serve.checker_lost"


class Order(BaseModel):
    """A check; or, with `revises`, the request's text as `author`'s reply to that verdict."""

    request: Request
    revises: Verdict | None = None
    author: str = ""
    chat: str = ""


class Status(BaseModel):
    progress: Progress | None = None
    usage: Usage = Usage()


class Board(BaseModel):
    """One worker's running checks. A `beat` that stops rising means that it is dead."""

    worker: str
    beat: int
    jobs: dict[str, Status]


class Result(BaseModel):
    verdict: Verdict | None = None
    failure: Notice | None = None
    usage: Usage = Usage()

    def for_log(self) -> dict[str, object]:
        """Codes, model names and figures. A notice's other values may quote a person."""
        facts: dict[str, object] = {"calls": self.usage.calls, "seconds": self.usage.seconds}
        if self.verdict:
            missing = [f"{absence.model}: {absence.cause}" for absence in self.verdict.missing]
            facts |= {"outcome": self.verdict.outcome, "missing": missing}
        if self.failure:
            facts |= {"failure": self.failure.key, "model": self.failure.values.get("model")}
        return facts
