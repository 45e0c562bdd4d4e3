import pytest

from engine.marge.check import check_claim
from engine.options import Options
from engine.run import Member, Run
from tests.fakes.models import FakeModels, client


@pytest.fixture
async def fake():
    async with FakeModels() as models:
        yield models


@pytest.fixture
def run_with(fake):
    """A panel of one-letter models and the scorer "s". Other keywords are options or Run's own."""

    def run_with(panel="abc", **settings):
        options = {key: settings.pop(key) for key in list(settings) if key in Options.model_fields}
        if "found" in settings:
            settings["search"] = settings.pop("found")
        members = tuple(Member(client(fake, name)) for name in panel)
        return Run(members, client(fake, "s"), Options(**options), **settings)

    return run_with


@pytest.fixture
def check(run_with):
    return lambda text="Ice floats on water", **settings: check_claim(text, run_with(**settings))


@pytest.fixture
def asked(fake):
    return lambda task: [call for call in fake.calls if call.task == task]
