"""The kinds of value that settings hold, read as people type them."""

import re
from collections.abc import Callable
from os.path import expandvars
from pathlib import Path
from typing import Annotated, Any, LiteralString
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr
from pydantic_core import PydanticCustomError
from pydantic_settings import NoDecode


def wrong(kind: LiteralString, **values: str) -> PydanticCustomError:
    """Worded by the catalogue's entry for `kind`."""
    return PydanticCustomError(kind, kind, values)


def _split_at(separator: str) -> BeforeValidator:
    def split(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        return [part.strip() for part in re.split(separator, value) if part.strip()]

    return BeforeValidator(split)


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return bool(re.fullmatch(r"https?://\S+", url) and parts.hostname and parts.port != 0)
    except ValueError:
        return False


def _url(url: str) -> str:
    if not _is_web_address(url := url.strip()):
        raise wrong("url")
    return url


def _endpoint(url: str) -> str:
    url = url.strip().rstrip("/").removesuffix("/chat/completions")
    if not _is_web_address(url) or re.search("[@?#]", url):
        raise wrong("endpoint")
    return url


def _secret(is_right: Callable[[str], object], kind: LiteralString) -> AfterValidator:
    def check(secret: SecretStr) -> SecretStr:
        if (value := secret.get_secret_value().strip()) and not is_right(value):
            raise wrong(kind)
        return SecretStr(value)

    return AfterValidator(check)


def _model_name(name: str) -> str:
    if not re.fullmatch(r"""[^\s,;"'“”«»]+""", name := name.strip()):
        raise wrong("model_name")
    return name


def _chat_id(typed: object) -> str:
    """Only Telegram's ids are numbers, so those need no prefix."""
    text = str(typed).strip().lower()
    if found := re.fullmatch(r"(?:telegram: *)?(-?[0-9]+)", text):
        return f"telegram:{found[1]}"
    if found := re.fullmatch(r"slack: *([a-z0-9]+)", text):
        return f"slack:{found[1].upper()}"
    raise wrong("chat_id")


def _folder(path: Path) -> Path:
    """No shell stands between a file of settings and us to expand ~ and $HOME."""
    try:
        return Path(expandvars(path)).expanduser().absolute()
    except RuntimeError:
        raise wrong("folder") from None


AnyCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
Names = Annotated[tuple[str, ...], NoDecode, _split_at(",")]
Phrases = Annotated[tuple[str, ...], NoDecode, _split_at(";")]
ModelName = Annotated[str, AfterValidator(_model_name)]
ModelNames = Annotated[tuple[ModelName, ...], NoDecode, _split_at(",")]
ChatId = Annotated[str, BeforeValidator(_chat_id)]
ChatIds = Annotated[tuple[ChatId, ...], NoDecode, _split_at(r"[,;]|(?<!:)\s(?=[A-Za-z])")]
Url = Annotated[str, AfterValidator(_url)]
Address = Annotated[str, AfterValidator(_endpoint)]
Key = Annotated[SecretStr, _secret(re.compile("[!-~]+").fullmatch, "key")]
Proxy = Annotated[SecretStr, _secret(_is_web_address, "proxy")]
Folder = Annotated[Path, AfterValidator(_folder)]
Money = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Port = Annotated[int, Field(ge=0, le=65535)]
