"""Measure Arbiter and print the tables of docs/performance.md. A missed target exits with 1."""

import argparse
import compileall
import re
import sys
import time
import traceback
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from engine.models.encoder import embeddings_installed
from tests.bench import sections
from tests.bench.figures import HEADINGS, MISSED, markdown


def _path(text):
    return Path(text).absolute()


def _arguments():
    parser = argparse.ArgumentParser("python -m tests.bench", description=__doc__)
    names = f"{', '.join(sections.USUAL)}; only where named: {', '.join(sections.ON_REQUEST)}"
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=names)
    parser.add_argument("--data", type=_path, help="the folder of recorded answers and solutions")
    parser.add_argument("--lean", type=_path, help="an `arbiter` installed without `local`")
    parser.add_argument("--scale", type=float, default=1, help="below 1 for a quick, rough run")
    parser.add_argument("--update", type=_path, metavar="PAGE", help="rewrite its measured rows")
    given = parser.parse_args()
    if unknown := set(given.sections) - set(sections.SECTIONS):
        parser.error(f"no such section: {min(unknown)}")
    is_whole = given.data and given.lean and given.scale == 1 and embeddings_installed()
    if given.update and not is_whole:  # the rows would keep their names and change their meaning
        parser.error("--update needs --data, --lean, the `local` extra and the full scale")
    return given


def _measure(name, flags):
    """In a process of its own, so that nothing loaded for one section weighs on the next."""
    if name in sections.NEED_DATA and not flags.data:
        print(f"{name}: left out, as it needs --data", file=sys.stderr)
        return []
    if name in sections.NEED_EMBEDDINGS and not embeddings_installed():
        print(f"{name}: left out, as it needs the `local` extra", file=sys.stderr)
        return []
    started = time.perf_counter()
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        rows = process.submit(sections.rows_of, name, flags).result()
    print(f"{name}: {time.perf_counter() - started:.0f} s", file=sys.stderr)
    return rows


def _update(page, rows):
    """A row is found by its first cell, so that one section can be measured again alone."""
    text = page.read_text("utf-8")
    for row in rows:
        old = re.compile(rf"^\| {re.escape(row.cells[0])} \|.*\n", re.MULTILINE)
        text, found = old.subn(row.markdown.replace("\\", r"\\"), text)
        if not found:
            print(f"{page.name} has no row “{row.cells[0]}”", file=sys.stderr)
    page.write_text(text, "utf-8")


def main():
    given, rows, failed = _arguments(), [], False
    # As after any first run, even where PYTHONDONTWRITEBYTECODE is set.
    for package in ("bot", "engine", "storage", "locales"):
        compileall.compile_dir(Path(__file__).parents[2] / package, quiet=1)
    for name in given.sections or sections.USUAL:
        try:
            rows += _measure(name, sections.Flags(given.data, given.lean, given.scale))
        except Exception:  # the other sections' minutes are not thrown away
            traceback.print_exc()
            failed = True
    for table in HEADINGS:
        if own := [row for row in rows if row.table == table]:
            print(f"## {table}\n\n{markdown(table, own)}")
    if given.update:
        _update(given.update, [row for row in rows if row.table != "Accuracy"])
    return failed or any(MISSED in row.cells for row in rows)


if __name__ == "__main__":
    sys.exit(main())
