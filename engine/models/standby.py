"""One job, done by the first of several models that can be reached."""

from collections.abc import Sequence

from engine.models.base import USELESS_REPLY, Call, Model, ModelError, OnLine, Reply


class Standby:
    """Made for one check. A model that has failed it once is passed over for the rest of it."""

    def __init__(self, models: Sequence[Model]) -> None:
        self._models = list(models)
        self.answered: set[str] = set()

    @property
    def name(self) -> str:
        return self._models[0].name

    async def complete(self, call: Call, on_line: OnLine | None = None) -> Reply:
        while True:
            model = self._models[0]
            try:
                reply = await model.complete(call, on_line)
            except ModelError as error:
                if error.cause in (*USELESS_REPLY, "token_cap") or self._models == [model]:
                    raise
                self._models = [other for other in self._models if other is not model]
            else:
                self.answered.add(model.name)
                return reply
