"""Import aiogram without building its 400 types, which takes 3 seconds and 100 MB.

It builds them all at once only to tell each the names of the others. Given those names in its own
module, a type is built by pydantic when it is first used, and Arbiter uses a dozen.
"""

import sys
from importlib import import_module
from typing import Any
from unittest.mock import patch

from pydantic import BaseModel


def import_aiogram() -> None:
    build = vars(BaseModel)["model_rebuild"].__func__

    def put_off(model: type[BaseModel], /, **options: Any) -> Any:
        if model.__module__.startswith("aiogram.") and "_types_namespace" in options:
            return vars(sys.modules[model.__module__]).update(options["_types_namespace"])
        return build(model, **options)

    with patch.object(BaseModel, "model_rebuild", classmethod(put_off)):
        types = import_module("aiogram.types")
    # These two are large enough to stall the event loop.
    types.Message.model_rebuild()
    types.CallbackQuery.model_rebuild()
