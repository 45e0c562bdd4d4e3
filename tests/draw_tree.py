"""Redraw docs/images/tree.png from a made-up verdict: python -m tests.draw_tree"""

from pathlib import Path

from bot.cards.picture import picture
from locales.translator import Translator
from tests.verdicts import claim

if __name__ == "__main__":
    target = Path(__file__).parents[1] / "docs" / "images" / "tree.png"
    target.write_bytes(picture(claim(), Translator("en")))
