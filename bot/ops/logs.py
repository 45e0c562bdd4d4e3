"""JSON logs on stderr that hold no secret and no message text.

An exception's text, or a library's log line, may quote either, so only their origin is kept.
"""

import logging
import sys
import threading
import traceback
from collections.abc import MutableMapping
from pathlib import PurePath
from typing import Any

import structlog

from bot.cards.card import worded
from locales.translator import Translator
from storage.database import StorageError

# The functions and errors in which DBOS complains that a job has gone, as each cancelled one does.
_JOB_REMOVED = {
    "_wrap",
    "adopt_recorded_outcome",
    "DBOSNonExistentWorkflowError",
    "DBOSRecoveryError",
}


def _describe_error(_: object, __: str, entry: MutableMapping[str, Any]) -> Any:
    error = entry.pop("exc_info", None)
    error = sys.exception() if error is True else error
    if isinstance(error, StorageError):
        entry["error"] = worded(error.notice, Translator("en"))
    elif isinstance(error, BaseException):
        frames = traceback.extract_tb(error.__traceback__)
        entry["error"] = type(error).__name__
        entry["trace"] = [f"{_short(frame.filename)}:{frame.lineno}" for frame in frames]
    return entry


def _short(filename: str) -> str:
    return "/".join(PurePath(filename).parts[-2:])


class _Libraries(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else sys.exception()
        routine = {record.funcName, type(error).__name__} & _JOB_REMOVED
        structlog.get_logger().log(
            logging.DEBUG if routine else min(record.levelno, logging.ERROR),
            "library",
            at=f"{_short(record.pathname)}:{record.lineno}",
            library=record.name,
            exc_info=error,
        )


def configure_logs(level: str) -> None:
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            _describe_error,
            structlog.processors.JSONRenderer(ensure_ascii=False),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        # PrintLogger writes the newline apart, so a kill could join two entries into one line.
        logger_factory=lambda *_: structlog.WriteLogger(sys.stderr),
    )
    handler = _Libraries(logging.WARNING)
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    threading.excepthook = lambda failed: structlog.get_logger().error(
        "thread_failed", exc_info=failed.exc_value
    )
    # DBOS prints by itself unless it finds a handler of its own.
    dbos = logging.getLogger("dbos")
    dbos.handlers, dbos.propagate = [handler], False
