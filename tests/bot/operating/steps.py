from asyncio import sleep, timeout

from tests.bot.conversation.team import eventually
from tests.process import PATIENCE


async def begin(team, text, **who):
    """Ask, and return the progress message once the models have the request."""
    progress = await team.answer(team.command("verify", text, **who), button="cancel")
    await eventually(lambda: any(text in str(call.data) for call in team.models.calls))
    return progress


async def become_verdicts(team, *messages):
    await team.chat.until(lambda: all(team.label("right") in each.buttons for each in messages))


async def until_health_is(process, status):
    async with timeout(PATIENCE):
        while (await process.get("/healthz"))[0] != status:  # noqa: ASYNC110
            await sleep(0.1)
