"""What a chat is told about an error."""

import structlog

from engine.notice import ArbiterError, Notice, notice
from storage.database import StorageError

log = structlog.get_logger()


def for_chat(error: Exception) -> Notice:
    """Paths and tracebacks are the operator's business, and go to the log."""
    if isinstance(error, StorageError):
        log.error("storage_failed", exc_info=error)
        return notice("chat.storage_down")
    if isinstance(error, ArbiterError):
        return error.notice
    log.error("unexpected_error", exc_info=error)
    return notice("chat.internal_error")
