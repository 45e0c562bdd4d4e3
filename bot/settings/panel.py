"""Which models sit on the panel, and how each is reached."""

import hashlib
import re
from collections.abc import Callable
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    NonNegativeInt,
    PositiveInt,
    SecretStr,
    model_validator,
)
from pydantic_core import PydanticCustomError
from pydantic_settings import BaseSettings, NoDecode

from engine.models.endpoint import OPENAI_URL

_DEFAULT_PANEL = ("gpt-6-luna", "gpt-5.6-luna", "gpt-5.4-mini")
_DEFAULT_SCORER = "gpt-6.1-terra"
_DEFAULT_VISION = "gpt-6-luna"
_DEFAULT_TRANSCRIBER = "gpt-transcribe"


def split_at(separator: str) -> BeforeValidator:
    def split(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        return [part.strip() for part in value.split(separator) if part.strip()]

    return BeforeValidator(split)


def _wrong(reason: str) -> PydanticCustomError:
    return PydanticCustomError("panel", "{reason}", {"reason": reason})


def _address(url: str) -> str:
    url = url.strip().rstrip("/").removesuffix("/chat/completions")
    if not re.fullmatch(r"https?://[^\s@?#]+", url) or not _has_host(url):
        raise _wrong("give an address like http://localhost:11434/v1, with no password or query")
    return url


def _has_host(url: str) -> bool:
    try:
        return bool(urlsplit(url).hostname) and urlsplit(url).port != 0
    except ValueError:
        return False


def _secret(is_right: Callable[[str], object], reason: str) -> AfterValidator:
    def check(secret: SecretStr) -> SecretStr:
        if (value := secret.get_secret_value().strip()) and not is_right(value):
            raise _wrong(reason)
        return SecretStr(value)

    return AfterValidator(check)


def _tables(value: Any) -> Any:
    if not isinstance(value, dict):
        raise _wrong('name models in ARBITER_MODELS, and describe each under [model."NAME"]')
    known = ModelSettings.model_fields
    for name, table in value.items():
        if isinstance(table, dict) and (strays := table.keys() - known.keys()):
            raise _wrong(
                f"{name}.{min(strays)} is none of {', '.join(known)}; "
                "a model's name with a dot in it goes in quotes"
            )
    return value


Names = Annotated[tuple[str, ...], NoDecode, split_at(",")]
Address = Annotated[str, AfterValidator(_address)]
Key = Annotated[
    SecretStr,
    _secret(re.compile("[!-~]+").fullmatch, "a key has only Latin letters, digits and signs"),
]
Proxy = Annotated[
    SecretStr,
    _secret(
        lambda url: url.startswith(("http://", "https://")) and _has_host(url),
        "give an HTTP proxy, like http://user:password@host:3128",
    ),
]
Money = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class ModelSettings(BaseModel, frozen=True, extra="forbid"):
    """One `[model."NAME"]` table of arbiter.toml. Prices are for a million tokens."""

    url: Address | None = None
    key: Key | None = None
    proxy: Proxy | None = None
    role: Annotated[str, Field(max_length=200)] = ""
    input_price: Money | None = None
    output_price: Money | None = None
    reasoning_effort: str | None = None
    concurrency: PositiveInt | None = None

    @model_validator(mode="after")
    def _has_both_prices(self) -> Self:
        if (self.input_price is None) != (self.output_price is None):
            raise _wrong("give both input_price and output_price")
        return self


class PanelSettings(BaseSettings):
    openai_api_key: Key | None = Field(None, validation_alias="openai_api_key")
    openai_base_url: Address = Field(OPENAI_URL, validation_alias="openai_base_url")
    models: Names = ()
    scorer: str | None = None
    local_model: str = ""
    vision_model: str | None = None
    transcription_model: str | None = None
    model: Annotated[dict[str, ModelSettings], NoDecode, BeforeValidator(_tables)] = {}
    model_proxy: Proxy | None = None
    model_deadline: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    token_cap: NonNegativeInt = 400_000
    endpoint_concurrency: PositiveInt | None = None

    @property
    def uses_local_model(self) -> bool:
        hosted = self.openai_api_key or self.openai_base_url != OPENAI_URL
        return not (hosted or self.named_members or self.scorer)

    @property
    def named_members(self) -> tuple[str, ...]:
        """Without ARBITER_MODELS, every table with its own endpoint or key and no other job."""
        others = (self.scorer, self.vision_model, self.transcription_model)
        tables = (
            name
            for name, table in self.model.items()
            if name not in others and (table.url or table.key)
        )
        return tuple(dict.fromkeys(self.models or tables))

    @property
    def members(self) -> tuple[str, ...]:
        return self.named_members or (_DEFAULT_PANEL if self.openai_api_key else ())

    @property
    def scorers(self) -> tuple[str, ...]:
        """In order of preference. A scorer that the operator chose has no stand-in."""
        if self.scorer:
            return (self.scorer,)
        return self.named_members or (_DEFAULT_SCORER, *self.members)

    @property
    def picture_reader(self) -> str | None:
        return self.vision_model or (_DEFAULT_VISION if self._panel_is_at_openai else None)

    @property
    def transcriber(self) -> str | None:
        default = _DEFAULT_TRANSCRIBER if self._panel_is_at_openai else None
        return self.transcription_model or default

    @property
    def _panel_is_at_openai(self) -> bool:
        """Pictures and recordings go by default only where the text already goes."""
        return bool(self.openai_api_key) and all(
            url == OPENAI_URL for url in (self.openai_base_url, *map(self.url_of, self.members))
        )

    def table_of(self, name: str) -> ModelSettings:
        return self.model.get(name) or ModelSettings()

    def url_of(self, name: str) -> str:
        return self.table_of(name).url or self.openai_base_url

    def key_of(self, name: str) -> str:
        """OPENAI_API_KEY was given for OPENAI_BASE_URL, and goes nowhere else."""
        key = self.table_of(name).key
        if key is None and self.url_of(name) == self.openai_base_url:
            key = self.openai_api_key
        return key.get_secret_value() if key else ""

    def proxy_of(self, name: str) -> str | None:
        own = self.table_of(name).proxy
        proxy = self.model_proxy if own is None else own
        return proxy.get_secret_value() if proxy else None

    def panel_fingerprint(self) -> str:
        """Changes with whatever could change a verdict, and holds no secret."""
        jobs = (self.members, self.scorers, (self.picture_reader, self.transcriber))
        described = [
            [
                (name, self.url_of(name), table.role, table.reasoning_effort)
                for name in filter(None, names)
                for table in [self.table_of(name)]
            ]
            for names in jobs
        ]
        return hashlib.sha256(repr((described, self.local_model)).encode()).hexdigest()[:16]
