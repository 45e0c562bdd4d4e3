"""Faults in Arbiter's own code end in a message, and their text stays out of the log."""

import logging
import threading

import pytest
import structlog
from dbos import error as dbos_error

from bot.failure import for_chat
from bot.ops.logs import configure_logs

PRIVATE = "our purchase price"


def fail(*_):
    raise ValueError(PRIVATE)


@pytest.fixture
def logs(monkeypatch, capsys):
    """Arbiter's logging, undone afterwards."""
    for logger in (logging.root, logging.getLogger("dbos")):
        monkeypatch.setattr(logger, "handlers", [])
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    before = structlog.get_config()
    configure_logs("debug")
    yield lambda: capsys.readouterr().err
    logging.captureWarnings(False)
    structlog.configure(**before)


@pytest.mark.parametrize(
    "part", ["bot.chat.answer.verdict_card", "engine.check.Engine.check", "storage.history.save"]
)
async def test_a_bug_offers_retry(team, monkeypatch, part):
    await team.restart()
    with monkeypatch.context() as patch:
        patch.setattr(part, fail)
        failed = await team.answer(team.command("verify", team.claim), button="retry")
        await team.settled()
    assert team.t("chat.internal_error") in failed.text
    await team.change(failed, team.press(failed, "retry"), button="right")


def test_errors_are_logged_by_type_and_place_only(logs):
    try:
        fail()
    except ValueError as error:
        for_chat(error)
        logging.getLogger("some.library").exception("could not send %s", PRIVATE)
        logging.getLogger("dbos").warning(f"could not store {error}")
    thread = threading.Thread(target=fail)
    thread.start()
    thread.join()
    lines = logs().splitlines()
    assert len(lines) == 4
    for line in lines:
        assert "ValueError" in line
        assert "operating/test_faults.py" in line
        assert PRIVATE not in line


def test_the_queues_complaint_about_a_cancelled_job_is_no_error(logs):
    gone = dbos_error.DBOSNonExistentWorkflowError("target", "a job")
    logging.getLogger("dbos").error("in a workflow", exc_info=gone)
    assert '"level": "debug"' in logs()
