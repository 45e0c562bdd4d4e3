"""Models `a`, `b` and `c` behind the scripted endpoint, and the ways a test drives them."""

from collections import Counter

from engine.evidence.types import Evidence
from engine.intake.reader import read
from engine.options import Options
from engine.request import Request
from engine.run import Member, Run
from engine.truemad.check import check_calculation
from tests.fakes.models import client

SHOP = "We sell 40 mugs at $25 with a 10% fee. What do we get?"
INPUTS = "mugs = n1 | mugs\nprice = n2 | price\nfee = n3 | fee\n"
NET = INPUTS + "result = mugs * price * (1 - fee / 100) | after the fee | $"  # 900
GROSS = INPUTS + "result = mugs * price | before the fee | $"  # 1000
FEE = INPUTS + "result = mugs * price * fee / 100 | the fee | $"  # 100


class Panel:
    def __init__(self, fake):
        self.fake = fake
        self.progress = []

    def says(self, task, everyone=None, **by_model):
        self.fake.script(task, lambda call: by_model.get(call.model, everyone))

    def run(self, models="abc", evidence=None, language="en", **options):
        members = tuple(Member(client(self.fake, name)) for name in models)
        return Run(
            members,
            members[0].model,
            Options(**options),
            language,
            report=self.progress.append,
            evidence=evidence or Evidence(),
        )

    async def check(self, text=SHOP, *answers, **settings):
        intake = read(Request(text=text, answers=answers, as_calculation=True))
        return await check_calculation(intake, self.run(language=intake.language, **settings))

    def calls(self, task):
        return [call for call in self.fake.calls if call.task == task]

    @property
    def counts(self):
        return Counter(call.task for call in self.fake.calls)
