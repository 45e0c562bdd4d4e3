from tests.fakes.telegram.people import FakeTelegram

__all__ = ["FakeTelegram"]
