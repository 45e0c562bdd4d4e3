"""The models that a process works with, and the wrappers that one check sees them through."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import partial

from engine.models.base import Memory, Model
from engine.models.client import Client
from engine.models.hedge import Hedged, Stragglers
from engine.models.journal import Journalled
from engine.models.meter import Meter, Metered, Price
from engine.models.slots import Queued, Slots


@dataclass(frozen=True)
class Seat:
    """A model, with all that checks share of it."""

    client: Client
    slots: Slots
    role: str = ""
    price: Price | None = None
    stragglers: Stragglers = field(default_factory=Stragglers)

    @property
    def name(self) -> str:
        return self.client.name

    def model(
        self, meter: Meter, party: Hashable, journal: Memory | None = None, *, hedge: bool = True
    ) -> Model:
        model: Model = Queued(Metered(self.client, meter, self.price), self.slots, party)
        # With one slot, a second call could only wait for the first.
        if hedge and self.slots.size > 1:
            model = Hedged(model, self.stragglers)
        if journal is not None:
            model = Journalled(model, journal, partial(meter.count, price=self.price))
        return model


@dataclass(frozen=True)
class Panel:
    members: tuple[Seat, ...]
    scorers: tuple[Seat, ...]  # the first that can be reached does the scoring
