import os

import pytest
from hypothesis import settings

from demo.library import write_library
from indexer.audio.musicnn.weights import ensure_weights
from server.listeners.access import create_key
from server.settings import load_settings
from server.web import create_app
from tests.support.libraries import Collection
from tests.support.processes import Command

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def models():
    """The real model cache, so that the weights are downloaded once."""
    folder = load_settings().models
    ensure_weights(folder)
    return folder


@pytest.fixture(scope="session", autouse=True)
def _own_settings(models, tmp_path_factory):
    """Keeps the settings and the library of whoever runs the tests out of them."""
    home = tmp_path_factory.mktemp("settings")
    (home / "config.toml").touch()
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("AUDIOWORDS_")]:
            patch.delenv(name)
        patch.setenv("AUDIOWORDS_CONFIG", str(home / "config.toml"))
        patch.setenv("XDG_CONFIG_HOME", str(home))
        yield


@pytest.fixture(scope="session")
def demo_music(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo") / "music"
    write_library(folder)
    return folder


@pytest.fixture(scope="session")
def demo(demo_music, models):
    """The demo library, indexed. Tests leave its tracks as they are."""
    indexed = Collection(demo_music.parent, models, demo_music)
    indexed.index()
    return indexed


@pytest.fixture
def collection(tmp_path, models):
    empty = Collection(tmp_path, models)
    yield empty
    empty.library.record.close()


@pytest.fixture
def cli(tmp_path, models):
    """The command, on the same data folder as `collection`."""
    return Command(tmp_path / "data", models)


@pytest.fixture(scope="session")
def client_for():
    def make(collection, role="listener"):
        client = create_app(collection.library).test_client()
        if role:
            key = create_key(collection.library, f"some {role}", role).key
            client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {key}"
        return client

    return make
