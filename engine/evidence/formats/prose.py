"""Text, HTML, PDF and DOCX. Each library is imported only for its own kind of file."""

from collections.abc import Iterator
from typing import Any

lazy import docx
lazy import pypdfium2  # type: ignore[import-untyped]
lazy import trafilatura
lazy from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE  # type: ignore[import-untyped]
lazy from trafilatura.settings import use_config

from engine.evidence.document import Document, SourceError
from engine.evidence.formats.unpack import decoded, office_file

MAX_PAGES = 2000

_STAMP = 150  # characters: a page number, or a line from the scanner or the signing service
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


def read_text(content: bytes) -> Document:
    return Document(decoded(content))


def read_html(content: bytes) -> Document:
    page = decoded(content)
    if "<html" not in page.lower():
        page = f"<html><body>{page}</body></html>"  # trafilatura takes no fragments
    config = use_config()
    # Below this it takes the page's bare text, with the menu and without the rows of its tables.
    config["DEFAULT"]["MIN_EXTRACTED_SIZE"] = "30"
    text = trafilatura.extract(page, include_comments=False, favor_recall=True, config=config)
    if not text:
        raise SourceError("source.blank_page")
    # The extensive search takes any year on the page for its date.
    about = trafilatura.extract_metadata(page, extensive=False)
    return Document(text, title=about.title or "", date=about.date)


def read_pdf(content: bytes) -> Document:
    try:
        pdf = pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        locked = error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD
        raise SourceError("source.locked" if locked else "source.damaged") from None
    with pdf:
        if len(pdf) > MAX_PAGES:
            raise SourceError("source.too_many_pages", limit=MAX_PAGES)
        pages = [_read_page(page) for page in pdf]
    if not any(text.strip() for text, is_scan in pages if not is_scan):
        raise SourceError("source.scan")
    text = "\n".join(text for text, _ in pages).translate(_LIGATURES)
    return Document(text, scanned_pages=sum(is_scan for _, is_scan in pages))


def _read_page(page: Any) -> tuple[str, bool]:
    """The text, and whether the page is a scan: mostly pictures, with at most a stamp on them."""
    text = str(page.get_textpage().get_text_range())
    pictures = page.get_objects([FPDF_PAGEOBJ_IMAGE]) if len(text) < _STAMP else ()
    boxes = (picture.get_bounds() for picture in pictures)
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    is_scan = 3 * covered > page.get_width() * page.get_height()
    page.close()
    return text, is_scan


def read_docx(content: bytes) -> Document:
    return Document("\n\n".join(_blocks(docx.Document(office_file(content)).element.body)))


def _blocks(parent: Any) -> Iterator[str]:
    """python-docx's own `text` skips tracked insertions and form fields, which contracts hold."""
    for child in parent:
        if child.tag == f"{_WORD}p":
            runs = child.xpath(".//w:r[not(ancestor::w:del or ancestor::w:moveFrom)]")
            yield "".join(run.text for run in runs)
        elif child.tag == f"{_WORD}tbl":
            yield "\n".join(_blocks(child))
        elif child.tag == f"{_WORD}tr":
            yield " | ".join(" ".join(_blocks(cell)) for cell in child.tc_lst)
        else:
            yield from _blocks(child)
