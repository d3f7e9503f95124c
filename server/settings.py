"""Settings, from flags, then AUDIOWORDS_* variables, then the config file."""

import os
import tomllib
from pathlib import Path
from typing import Annotated, Any

from platformdirs import user_cache_path, user_config_path, user_data_path
from pydantic import AfterValidator, Field, ValidationError
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsConfigDict

from indexer.errors import InvalidInputError
from workers.options import Options

NAME = "audiowords"
# Beyond this the disk is usually the limit, and each worker has its own memory.
MOST_WORKERS_BY_DEFAULT = 8

Folder = Annotated[Path, AfterValidator(lambda path: Path(os.path.abspath(path.expanduser())))]


def _default_workers() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MOST_WORKERS_BY_DEFAULT)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="AUDIOWORDS_", env_ignore_empty=True, frozen=True, allow_inf_nan=False
    )

    data: Folder = Field(default_factory=lambda: user_data_path(NAME))
    models: Folder = Field(default_factory=lambda: user_cache_path(NAME) / "models")
    host: str = Field("127.0.0.1", min_length=1)
    port: int = Field(4747, ge=1, le=65535)
    workers: int = Field(default_factory=_default_workers, ge=1, le=256)
    scan_every_s: float = Field(5, ge=0)  # 0 turns routine scans off.
    file_timeout_s: float = Field(30, gt=0)

    @property
    def url(self) -> str:
        host = "localhost" if self.host in ("0.0.0.0", "::") else self.host
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}"

    def sign_in_url(self, secret: str) -> str:
        return f"{self.url}/sign-in/{secret}"

    def indexing(self, background: bool = False) -> Options:
        return Options(self.data, self.models, self.workers, self.file_timeout_s, background)


def load_settings(config: Path | None = None, **flags: Any) -> Settings:
    given = {name: value for name, value in flags.items() if value is not None}
    try:
        return Settings(**_read(config) | EnvSettingsSource(Settings)() | given)
    except ValidationError as error:
        faults = "; ".join(
            f"{fault['loc'][0]} = {fault['input']!r}: "
            + ("no such setting" if fault["type"] == "extra_forbidden" else fault["msg"].lower())
            for fault in error.errors()
        )
        raise InvalidInputError(f"Bad setting: {faults}.") from error


def _read(config: Path | None) -> dict[str, Any]:
    path = config or user_config_path(NAME) / "config.toml"
    if config is None and not path.exists():
        return {}
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InvalidInputError(f"Cannot read {path} as TOML in UTF-8: {error}") from error
    values = {name.lower(): value for name, value in values.items()}
    for name in ("data", "models"):  # Relative to the file, wherever the command is run from.
        if isinstance(values.get(name), str):
            values[name] = path.parent / Path(values[name]).expanduser()
    return values
