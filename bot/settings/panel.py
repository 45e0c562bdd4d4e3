"""Which models sit on the panel, and how each is reached."""

import hashlib
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, Field, NonNegativeInt, PositiveInt, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from bot.settings.values import Address, Key, ModelName, ModelNames, Money, Proxy, wrong
from engine.models.endpoint import OPENAI_URL

_DEFAULT_PANEL = ("gpt-6-luna", "gpt-5.6-luna", "gpt-5.4-mini")
_DEFAULT_SCORER = "gpt-6.1-terra"
_DEFAULT_VISION = "gpt-6-luna"
_DEFAULT_TRANSCRIBER = "gpt-transcribe"


def _tables(value: Any) -> Any:
    if not isinstance(value, dict) or not all(isinstance(each, dict) for each in value.values()):
        raise wrong("tables")
    known = ModelSettings.model_fields
    for name, table in value.items():
        if strays := table.keys() - known.keys():
            raise wrong("table_line", line=f"{name}.{min(strays)}", known=", ".join(known))
    return value


class ModelSettings(BaseModel, frozen=True, extra="forbid", defer_build=True):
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
            raise wrong("prices")
        return self


class PanelSettings(BaseSettings):
    model_config = SettingsConfigDict(defer_build=True)  # only its subclass is ever validated

    openai_api_key: Key | None = Field(None, validation_alias="openai_api_key")
    openai_base_url: Address = Field(OPENAI_URL, validation_alias="openai_base_url")
    models: ModelNames = ()
    scorer: ModelName | None = None
    local_model: str = ""
    vision_model: ModelName | None = None
    transcription_model: ModelName | None = None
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
