"""Every setting, and how they are loaded."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

from platformdirs import user_data_path
from pydantic import (
    Field,
    NonNegativeInt,
    PositiveInt,
    SecretStr,
    StringConstraints,
    ValidationError,
)
from pydantic_settings import (
    BaseSettings,
    NoDecode,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    TomlConfigSettingsSource,
)

from bot.settings.panel import Names, PanelSettings, split_at
from engine.notice import ArbiterError
from engine.options import Merge, Options, Profile

Phrases = Annotated[tuple[str, ...], NoDecode, split_at(";")]
ChatId = Annotated[str, StringConstraints(pattern=r"^(telegram:-?\d+|slack:\w+)$")]
Url = Annotated[str, StringConstraints(pattern=r"^https?://\S+$")]
Port = Annotated[int, Field(ge=0, le=65535)]


class Settings(PanelSettings):
    model_config = SettingsConfigDict(
        env_prefix="ARBITER_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        toml_file="arbiter.toml",
        extra="ignore",
    )

    data_dir: Path = Field(default_factory=lambda: user_data_path("arbiter"))
    retention_days: PositiveInt | None = None

    # The defaults of every chat; Options holds their ranges.
    profile: Profile = "standard"
    merge: Merge = "semantic"
    depth: int | None = None
    breadth: int | None = None
    threshold: float | None = None
    root: str | None = None
    agents: int | None = None
    rounds: int | None = None
    roles: Phrases = ()
    criteria: Phrases = ()
    context: str = ""

    search: bool = False
    searxng_url: Url | None = None
    wikipedia_url: Url = "https://{language}.wikipedia.org"
    source_hosts: Names = ()  # private hosts that links may lead to

    allow: Annotated[tuple[ChatId, ...], NoDecode, split_at(",")] = ()
    daily_per_person: NonNegativeInt = 50
    daily_per_chat: NonNegativeInt = 200
    daily_total: NonNegativeInt = 1000
    queue_limit: NonNegativeInt = 1000
    concurrent_checks: PositiveInt = 200
    queue_url: SecretStr | None = None

    telegram_token: SecretStr | None = None
    telegram_api_url: Url = "https://api.telegram.org"
    telegram_proxy: SecretStr | None = None
    telegram_webhook_url: Url | None = None
    telegram_webhook_secret: SecretStr | None = None

    slack_bot_token: SecretStr | None = None
    slack_app_token: SecretStr | None = None
    slack_signing_secret: SecretStr | None = None
    slack_api_url: Url = "https://slack.com/api/"
    slack_proxy: SecretStr | None = None
    slack_commands: Names = ("verify", "calc", "history", "arbiter")

    webhook_host: str = "127.0.0.1"
    webhook_port: Port = 8080
    health_host: str = "127.0.0.1"
    health_port: Port = 9464
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return init_settings, env_settings, dotenv_settings, TomlConfigSettingsSource(settings_cls)

    def options(self) -> Options:
        return Options(**self.model_dump(include=set(Options.model_fields), exclude_none=True))


def load_settings(**overrides: Any) -> Settings:
    """Errors name the setting and never show its value, which may be a secret."""
    try:
        settings = Settings(**overrides)
        settings.options()
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0]).upper() if first["loc"] else "*"
        if not name.startswith(("ARBITER_", "OPENAI_")):
            name = f"ARBITER_{name}"
        raise ArbiterError("settings.invalid", name=name, reason=first["msg"]) from None
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise ArbiterError("settings.unreadable", reason=str(error)) from None
    return settings
