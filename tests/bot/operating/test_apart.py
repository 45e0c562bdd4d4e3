"""`serve` with its checks in a child process, as it really runs."""

import signal
from contextlib import suppress

import psutil
import pytest

from bot.cards.status import progress_line
from bot.jobs.apart import parent
from bot.jobs.apart.parent import open_checker_apart
from engine.notice import ArbiterError
from engine.progress import Progress
from storage.journal import JOURNAL_FILE
from tests.bot.conversation.team import eventually
from tests.bot.operating.steps import become_verdicts, begin
from tests.fakes.faults import Fault
from tests.process import PATIENCE


def checkers(pid=None):
    children = psutil.Process(pid).children()
    running = [child for child in children if child.status() != psutil.STATUS_ZOMBIE]
    return [child for child in running if "apart.child" in " ".join(child.cmdline())]


@pytest.fixture
def team(team):
    team.open_checker = open_checker_apart
    return team


async def test_progress_cancel_and_verdicts_cross_over(team):
    await team.restart()
    release = team.hold_models()
    progress = await begin(team, team.claim)
    stage = progress_line(Progress(stage="arguing", done=0, total=3), team.t)
    await team.chat.until(lambda: progress.text == stage)
    calls = team.models.running
    await team.change(progress, team.press(progress, "cancel"), team.t("chat.cancelled"))
    await eventually(lambda: team.models.running < calls)
    release.set()
    assert "2150" in (await team.verify(team.sum)).text.replace(",", "")
    await team.stop()
    assert not checkers()


async def test_a_deleted_check_leaves_no_trace_in_the_childs_journal(team):
    await team.restart()
    await team.verify(team.sum)
    page = await team.answer(team.command("history"), button="filter")
    team.models.script("argue", lambda _call: "KIND: fact\nFOR: It is zanzibarite.\nVERDICT: true")
    team.hold_models("score")
    await begin(team, f"{team.claim} zanzibarite")
    await eventually(lambda: any(JOURNAL_FILE in name for name in team.files_holding("zanzibar")))
    await team.change(page, team.press(page, "clear"), button="erase")
    await team.change(page, team.press(page, "erase"), team.t("chat.wiped", count=1))
    await eventually(lambda: not team.files_holding("zanzibar"))


async def test_a_killed_child_is_replaced_and_repeats_no_call(team, process):
    team.models.script("score", lambda _call: Fault.hang())
    async with process("serve") as serve:
        progress = await begin(team, team.claim)
        argued = "SELECT 1 FROM entries WHERE value LIKE '%VERDICT%'"
        await eventually(lambda: len(serve.query(argued, JOURNAL_FILE)) == 3)
        team.models.script("score", lambda _call: None)
        checkers(serve.pid)[0].kill()
        await become_verdicts(team, progress)
        await eventually(lambda: not serve.query(argued, JOURNAL_FILE))
    assert len(team.asked("argue")) == 3
    errors = [entry for entry in serve.logs if entry["level"] != "info"]
    assert [(entry["event"], entry["exit_code"]) for entry in errors] == [("checker_lost", -9)]


async def test_a_check_that_always_brings_the_child_down_ends_with_retry(team):
    def crash(call):
        if "poison" in call.data["claim"] and call.model == "one":
            checkers()[0].kill()

    team.models.script("argue", crash)
    await team.restart()
    failed = await team.answer(team.command("verify", "This claim is poison"), button="retry")
    assert team.t("serve.checker_lost") in failed.text
    assert team.query("SELECT SUM(counted) FROM usage") == [(1,)]  # or Retry would spend for ever
    await team.verify()


async def test_a_child_that_hangs_is_replaced(team, monkeypatch):
    await team.restart()
    release = team.hold_models()
    progress = await begin(team, team.claim)
    (child,) = checkers()
    child.suspend()
    with monkeypatch.context() as impatient:
        impatient.setattr(parent, "_HUNG_AFTER", 0)
        await eventually(lambda: not child.is_running(), PATIENCE)
    release.set()
    await become_verdicts(team, progress)


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
async def test_the_child_does_not_outlive_serve(team, process, ending):
    team.hold_models()
    async with process("serve") as serve:
        await begin(team, team.claim)
        (child,) = checkers(serve.pid)
        child.terminate()  # as a service manager does to every process
        await serve.stop(ending)
    await eventually(lambda: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE)
    await eventually(lambda: not team.models.running)
    assert "checker_lost" not in serve.output


async def test_a_child_that_hangs_does_not_outlive_serve(team, process):
    async with process("serve") as serve:
        (child,) = checkers(serve.pid)
        child.suspend()
        try:
            assert await serve.stop() == 0  # it reads the output, which the child holds too
        finally:
            with suppress(psutil.NoSuchProcess):
                child.kill()


async def test_what_stops_the_child_from_starting_stops_serve(team, tmp_path):
    journal = tmp_path / "data" / JOURNAL_FILE
    journal.parent.mkdir()
    journal.write_text("not a database" * 100)
    with pytest.raises(ArbiterError, match=r"storage\.damaged") as raised:
        await team.restart()
    assert raised.value.notice.values == {"path": str(journal)}
    assert not checkers()
