from tests.bot.terminal.cli import arbiter, models

__all__ = ["arbiter", "models"]
