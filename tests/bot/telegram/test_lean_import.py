import subprocess
import sys

# In a process of its own, since this one may have imported aiogram in the usual way.
SCRIPT = """
import bot.telegram
from aiogram import methods, types

def models(module):
    return [each for each in vars(module).values() if hasattr(each, "model_rebuild")]

built = [each for each in models(types) if each.__pydantic_complete__]
assert types.Message in built and len(built) < len(models(types)) / 4, len(built)
for method in models(methods):
    if hasattr(method, "__returning__") and not isinstance(method.__returning__, property):
        methods.Response[method.__returning__].model_validate({"ok": False})
for each in models(types) + models(methods):
    each.model_rebuild()
    assert each.__pydantic_complete__, each
"""


def test_few_types_are_built_at_import_and_every_other_can_be_later():
    run = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
