"""A strict Slack on loopback, driven through the real Bolt client."""

from tests.fakes.slack.people import FakeSlack, Markup

__all__ = ["FakeSlack", "Markup"]
