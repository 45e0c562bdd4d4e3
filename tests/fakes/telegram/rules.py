"""What the Bot API refuses, and what it makes of the text that it takes."""

import html
import re
import struct
from dataclasses import dataclass, field

TAGS = {"b", "strong", "i", "em", "u", "ins", "s", "strike", "del", "a", "code", "pre"}
TAGS |= {"blockquote", "tg-spoiler"}
TAG = re.compile(r'<(/?)([a-z-]+)((?:\s+[a-z-]+(?:="[^"]*")?)*)\s*>')
ADDRESS = re.compile(r"://|\w\.(?:com|org|ru|рф)\b|\d(?:\.\d{1,3}){3}")
MENTION = re.compile(r"(?<!\w)@[A-Za-z0-9_]{2,32}(?!\w)")
COMMAND = re.compile(r"(?<![\w/<>])/[A-Za-z0-9_]{1,64}(?:@\w{3,32})?(?![\w/<>])")


class RefusalError(Exception):
    """`malformed` marks the caller's own mistake, as against a chat that has changed."""

    def __init__(self, description, status=400, *, malformed=True, **parameters):
        self.description = f"Bad Request: {description}" if status == 400 else description
        self.status, self.malformed, self.parameters = status, malformed, parameters


@dataclass
class Parsed:
    text: str = ""
    live: list = field(default_factory=list)  # mentions and commands
    links: list = field(default_factory=list)


def units(text):
    return len(text.encode("utf-16-le")) // 2


def parse(source, mode, limit):
    if len(source.encode()) > 32_768:
        raise RefusalError("text is too long")
    if mode not in (None, "HTML"):
        raise RefusalError("unsupported parse_mode")
    pieces, links = _read_html(source) if mode else ([(source, False)], [])
    text = "".join(piece for piece, _ in pieces).strip()
    if units(text) > limit:
        raise RefusalError("message is too long")
    outside_code = "".join(" " if code else piece for piece, code in pieces)
    live = MENTION.findall(outside_code) + COMMAND.findall(outside_code)
    live += [link for link in links if link.startswith("tg://user")]
    return Parsed(text.replace("\u2060", ""), live, links)  # a word joiner is not seen


def _read_html(source):
    pieces, links, opened, position = [], [], [], 0
    while position < len(source):
        if source[position] != "<":
            end = source.find("<", position)
            end = len(source) if end < 0 else end
            pieces.append((html.unescape(source[position:end]), bool({"code", "pre"} & {*opened})))
            position = end
            continue
        tag = TAG.match(source, position)
        if not tag or tag[2] not in TAGS:
            raise RefusalError(f"can't parse entities: Unsupported start tag at offset {position}")
        if not tag[1]:
            opened.append(tag[2])
            links += map(html.unescape, re.findall(r'href="([^"]*)"', tag[3]))
        elif not opened or opened.pop() != tag[2]:
            raise RefusalError(f"can't parse entities: Unmatched end tag at offset {position}")
        position = tag.end()
    if opened:
        raise RefusalError("can't parse entities: Can't find end tag")
    return pieces, links


def read_buttons(markup):
    buttons = [button for row in markup.get("inline_keyboard", ()) for button in row]
    if len(buttons) > 100 or any(len(row) > 8 for row in markup.get("inline_keyboard", ())):
        raise RefusalError("reply markup is too long")
    for button in buttons:
        if not button.get("text"):
            raise RefusalError("can't parse inline keyboard button")
        if not 1 <= len(button.get("callback_data", "").encode()) <= 64:
            raise RefusalError("BUTTON_DATA_INVALID")
    return {button["text"]: button["callback_data"] for button in buttons}


def check_photo(content):
    if not content.startswith(b"\x89PNG") or len(content) > 10 * 2**20:
        raise RefusalError("IMAGE_PROCESS_FAILED")
    width, height = struct.unpack(">II", content[16:24])
    if width + height > 10_000 or max(width, height) > 20 * min(width, height):
        raise RefusalError("PHOTO_INVALID_DIMENSIONS")


def check_commands(commands):
    for each in commands:
        if not re.fullmatch(r"[a-z0-9_]{1,32}", each["command"]):
            raise RefusalError("BOT_COMMAND_INVALID")
        if not 1 <= len(each["description"]) <= 256:
            raise RefusalError("BOT_COMMAND_DESCRIPTION_INVALID")
