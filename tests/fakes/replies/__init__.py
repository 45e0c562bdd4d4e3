"""What the scripted endpoint says where a test has no script: a panel that agrees."""

from importlib import import_module
from importlib.util import find_spec


def default_reply(call):
    for part in ("claims", "calculations", "sources"):
        if find_spec(f"{__name__}.{part}"):
            handler = import_module(f"{__name__}.{part}").REPLIES.get(call.task)
            if handler:
                return handler(call)
    return "OK"
