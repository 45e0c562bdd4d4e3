"""The plumbing on a real model. It is too small to judge, and must be found to be."""

import pytest
import pytest_asyncio

from bot.settings.app import load_settings
from bot.wiring import open_engine
from engine.models.local_choice import CANDIDATES
from engine.options import Options
from engine.request import Request
from tests.engine.engines import CALCULATION, CLAIM
from tests.fakes.memory import Notebook

pytestmark = [pytest.mark.real_model, pytest.mark.asyncio(loop_scope="module")]

SMALLEST = CANDIDATES[-1].name
BRIEF = Options(profile="quick", merge="union", breadth=1, agents=2, rounds=1)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def engine(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("local"))
        for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "ARBITER_MODELS", "ARBITER_SCORER"):
            patch.delenv(name, raising=False)
        settings = load_settings(local_model=SMALLEST)
    async with open_engine(settings, Notebook(), print) as opened:
        yield opened


@pytest.mark.parametrize(("text", "kind"), [(CLAIM, "claim"), (CALCULATION, "calculation")])
async def test_the_smallest_model_answers_and_is_not_trusted(engine, text, kind):
    verdict = await engine.check(Request(text=text, options=BRIEF))
    assert (verdict.kind, verdict.outcome) == (kind, "unreliable")
    assert verdict.notices[0].key.startswith("model.self_check.")
    assert verdict.notices[0].values["model"] == SMALLEST
    assert verdict.usage.output_tokens > 0
