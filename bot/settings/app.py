"""Every setting, and how they are loaded."""

from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeInt, PositiveInt, SecretStr, ValidationError
from pydantic_core import ErrorDetails
from pydantic_settings import (
    BaseSettings,
    InitSettingsSource,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
)
lazy from platformdirs import user_data_path

from bot.settings.files import ENCODING, ENV_FILE, PREFIX, read_toml, refuse_unknown_names, variable
from bot.settings.panel import PanelSettings
from bot.settings.values import AnyCase, ChatIds, Folder, Names, Phrases, Port, Url
from engine.notice import ArbiterError
from engine.options import Merge, Options, Profile
from locales.translator import Translator


class Settings(PanelSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_file=ENV_FILE,
        env_file_encoding=ENCODING,
        env_ignore_empty=True,
        extra="ignore",
    )

    data_dir: Folder = Field(default_factory=lambda: user_data_path("arbiter"))
    retention_days: PositiveInt | None = None

    # The defaults of every chat; Options holds their ranges.
    profile: Annotated[Profile, AnyCase] = "standard"
    merge: Annotated[Merge, AnyCase] = "semantic"
    depth: int | None = None
    breadth: int | None = None
    threshold: float | None = None
    root: Annotated[str, AnyCase] | None = None
    agents: int | None = None
    rounds: int | None = None
    roles: Phrases = ()
    criteria: Phrases = ()
    context: str = ""

    search: bool = False
    searxng_url: Url | None = None
    wikipedia_url: Url = "https://{language}.wikipedia.org"
    source_hosts: Names = ()  # private hosts that links may lead to

    allow: ChatIds = ()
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
    log_level: Annotated[Literal["debug", "info", "warning", "error"], AnyCase] = "info"

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        # The library's own TOML source refuses a file that starts with a byte order mark.
        toml_settings = InitSettingsSource(settings_cls, read_toml())
        return init_settings, env_settings, dotenv_settings, toml_settings

    def options(self) -> Options:
        return Options(**self.model_dump(include=set(Options.model_fields), exclude_none=True))


def load_settings(**overrides: Any) -> Settings:
    """Errors name the setting and never show its value, which may be a secret."""
    refuse_unknown_names(Settings.model_fields)
    try:
        settings = Settings(**overrides)
        settings.options()
    except ValidationError as error:
        raise _complaint(error.errors()[0]) from None
    return settings


def _complaint(error: ErrorDetails) -> ArbiterError:
    field, *inner = map(str, error["loc"])
    name = variable(field)
    if field == "model" and inner:
        name = " ".join((f'[model."{inner[0]}"]', *inner[1:]))
    values = {key: str(value) for key, value in error.get("ctx", {}).items()}
    if "expected" in values:
        values["expected"] = values["expected"].replace(" or ", ", ").replace("'", "")
    key = f"settings.wrong.{error['type']}"
    if not Translator("en").knows(key):
        key, values = "settings.invalid", {"reason": error["msg"]}
    return ArbiterError(key, **values, name=name)
