"""Which models sit on the panel, and how each is reached."""

from pydantic_settings import BaseSettings


class PanelSettings(BaseSettings):
    pass
