"""Settings from the environment, .env and arbiter.toml."""
