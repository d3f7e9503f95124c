import pytest

from indexer.errors import InvalidInputError
from server.settings import load_settings


def test_a_flag_outranks_a_variable_which_outranks_the_file(tmp_path, monkeypatch):
    (config := tmp_path / "c.toml").write_text('port = 1\nworkers = 1\ndata = "library"')
    monkeypatch.setenv("AUDIOWORDS_PORT", "2")
    monkeypatch.setenv("AUDIOWORDS_WORKERS", "2")
    settings = load_settings(config, port=3, workers=None)
    assert (settings.port, settings.workers, settings.data) == (3, 2, tmp_path / "library")
    assert settings.host == "127.0.0.1"


def test_a_file_as_notepad_saves_it(tmp_path):
    (tmp_path / "c.toml").write_bytes(b"\xef\xbb\xbf\r\nPORT = 8000\r\n")
    assert load_settings(tmp_path / "c.toml").port == 8000


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"prot = 1", "prot.*no such setting"),
        (b"port = 0", "port"),
        (b"port:", "line 1"),
        (b"\xff\xfep\0", "UTF-8"),
    ],
)
def test_a_bad_file_names_the_cause(tmp_path, content, cause):
    (tmp_path / "c.toml").write_bytes(content)
    with pytest.raises(InvalidInputError, match=cause):
        load_settings(tmp_path / "c.toml")
