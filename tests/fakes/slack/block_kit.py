"""Block Kit's limits, and what a person sees of valid blocks."""

import re

PING = re.compile(r"<(?:!(?:channel|here|everyone|subteam)|@[UW])[^>]*>")


class RefusedError(Exception):
    """Slack's error code, and what exactly was wrong where the caller is at fault."""

    def __init__(self, code, fault=None):
        super().__init__(code)
        self.code = code
        self.fault = fault


def require(condition, fault, code="invalid_blocks"):
    if not condition:
        raise RefusedError(code, fault)


class Screen:
    def __init__(self, blocks, *, in_view=False):
        self.pings = []
        self.buttons = {}  # label -> element
        self.fields = {}  # label -> input block
        require(len(blocks) <= (100 if in_view else 50), "too many blocks")
        names = [block["block_id"] for block in blocks if "block_id" in block]
        require(len(set(names)) == len(names), "a block_id is used twice")
        self.text = "\n".join(filter(None, map(self._block, blocks)))
        require(in_view or len(self.text) <= 13_000, "too much text", "msg_blocks_too_long")

    def _block(self, block):
        match block.get("type"):
            case "rich_text":
                return "\n".join(map(self._rich_section, _elements(block)))
            case "section":
                return self._text(block["text"], 3000)
            case "actions":
                return self._row(_elements(block))
            case "input":
                require(block["element"]["type"] == "plain_text_input", "unknown input")
                if "placeholder" in block["element"]:
                    plain(block["element"]["placeholder"], 150)
                self.fields[plain(block["label"], 2000)] = block
                return None
        raise RefusedError("invalid_blocks", f"unknown block {block.get('type')}")

    def _text(self, text, limit):
        if text["type"] != "mrkdwn":
            return plain(text, limit)
        require(0 < len(text["text"]) <= limit, "wrong length of mrkdwn")
        self.pings += PING.findall(text["text"])
        return text["text"]

    def _rich_section(self, section):
        require(section["type"] == "rich_text_section", f"unknown section {section['type']}")
        return "".join(map(self._rich_element, _elements(section)))

    def _rich_element(self, element):
        if element["type"] in ("broadcast", "user", "usergroup"):
            self.pings.append(element)
            return "@"
        require(element["type"] in ("text", "link"), f"unknown element {element['type']}")
        require(set(element.get("style", ())) <= {"bold", "italic", "strike", "code"}, "style")
        if element["type"] == "link":
            require(0 < len(element["url"]) <= 3000, "wrong length of a link")
            return element.get("text") or element["url"]
        require(element["text"], "empty text")
        return element["text"]

    def _row(self, buttons):
        require(len(buttons) <= 25, "too many buttons in a row")
        require(len({b["action_id"] for b in buttons}) == len(buttons), "action_id used twice")
        for button in buttons:
            require(button["type"] == "button", f"unknown element {button['type']}")
            require(len(button["action_id"]) <= 255, "action_id too long")
            require(0 < len(button["value"]) <= 2000, "wrong length of a button's value")
            self.buttons[plain(button["text"], 75)] = button


def plain(text, limit):
    require(text["type"] == "plain_text", "plain_text expected")
    require(0 < len(text["text"]) <= limit, f"{len(text['text'])} characters of {limit}")
    return text["text"]


def view_screen(view):
    require(len(view.get("private_metadata", "")) <= 3000, "metadata", "invalid_arguments")
    screen = Screen(view["blocks"], in_view=True)
    if view["type"] == "modal":
        require("submit" in view or not screen.fields, "no submit button", "invalid_arguments")
        for part in {"title"} | ({"submit", "close"} & set(view)):
            plain(view[part], 24)
    return screen


def _elements(parent):
    require(parent["elements"], f"empty {parent['type']}")
    return parent["elements"]
