"""What the scripted endpoint says where a test has no script: a panel that agrees."""

from tests.fakes.replies import calculations, claims, sources

_REPLIES = claims.REPLIES | calculations.REPLIES | sources.REPLIES


def default_reply(call):
    return _REPLIES[call.task](call) if call.task in _REPLIES else "OK"
