"""Sample files, made in memory."""

import textwrap
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import openpyxl
import pypdfium2
from PIL import Image

from engine.request import File

LINES_PER_PAGE = 36


def text_file(name, text, encoding="utf-8"):
    return File(name=name, content=text.encode(encoding))


def saved(document):
    buffer = BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def docx_of(*paragraphs):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    return document


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def rewritten(archive, member, change):
    buffer = BytesIO()
    with ZipFile(BytesIO(archive)) as old, ZipFile(buffer, "w", ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == member else old.read(name))
    return buffer.getvalue()


def swollen(archive, megabytes):
    buffer = BytesIO(archive)
    with ZipFile(buffer, "a", ZIP_DEFLATED) as office, office.open("pad.xml", "w") as member:
        for _ in range(megabytes):
            member.write(bytes(1_000_000))
    return buffer.getvalue()


def with_scan(content):
    """The PDF with one more page, which is a picture."""
    scan = BytesIO()
    Image.new("L", (60, 84), "white").save(scan, "PDF")
    with pypdfium2.PdfDocument(content) as whole, pypdfium2.PdfDocument(scan.getvalue()) as page:
        whole.import_pages(page)
        return saved(whole)


def pages_of(paragraphs):
    lines = [line for paragraph in paragraphs for line in textwrap.wrap(paragraph, 88)]
    return [lines[n : n + LINES_PER_PAGE] for n in range(0, len(lines), LINES_PER_PAGE)]


def pdf(pages):
    """Each page is a list of lines, in the letters of Windows-1251."""
    letters = bytes(range(0xA0, 0x100)).decode("cp1251")
    glyphs = " ".join(f"/uni{ord(letter):04X}" for letter in letters)
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Sample /FirstChar 0 /LastChar 255"
        f" /Widths [{'600 ' * 256}] /Encoding << /Differences [160 {glyphs}] >> >>",
    ]
    for n, lines in enumerate(pages):
        shown = " ".join(f"<{line.encode('cp1251', 'replace').hex()}> Tj T*" for line in lines)
        stream = f"BT /F 10 Tf 20 TL 30 800 Td {shown} ET"
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents {5 + 2 * n} 0 R"
            " /Resources << /Font << /F 3 0 R >> >> >>",
            f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        ]
    content, offsets = bytearray(b"%PDF-1.4\n"), ""
    for number, body in enumerate(objects, 1):
        offsets += f"{len(content):010} 00000 n \n"
        content += f"{number} 0 obj\n{body}\nendobj\n".encode()
    size = len(objects) + 1
    table = f"xref\n0 {size}\n0000000000 65535 f \n{offsets}"
    trailer = f"trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{len(content)}\n%%EOF"
    return bytes(content) + (table + trailer).encode()
