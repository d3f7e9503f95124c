"""Each way of installing, into a new environment, and then the first run with an empty cache."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.processes import Command, free_port, wait_for

pytestmark = pytest.mark.install
CHECKOUT = Path(__file__).parents[1]


def run(*arguments):
    subprocess.run(list(map(str, arguments)), check=True, timeout=900)


def assert_the_demo_works(client, link):
    assert "Audiowords" in client.get(link, follow_redirects=True).text
    assert client.get("/static/page.js").is_success

    def moods():
        return [mood["count"] for mood in client.get("/api/v1/moods").json()["moods"]]

    wait_for(lambda: all(moods()), timeout_s=300)
    track = client.get("/api/v1/search?q=greensleeves").json()["tracks"][0]
    assert wait_for(
        lambda: client.get(f"/api/v1/tracks/{track['id']}/similar").json().get("tracks")
    )
    assert client.get(f"/api/v1/tracks/{track['id']}/audio").is_success


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_runs_outside_the_checkout(tmp_path, monkeypatch, source):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", "dist", CHECKOUT)
        (package,) = Path("dist").glob("*.whl")
    else:
        package = f"git+{CHECKOUT.as_uri()}"
    run(sys.executable, "-m", "venv", "env")
    run("env/bin/pip", "install", "--quiet", "-c", CHECKOUT / "constraints.txt", package)

    cli = Command(tmp_path / "data", tmp_path / "models", program=["env/bin/audiowords"])
    with cli.serving() as client:
        assert_the_demo_works(client, cli.printed_link())


def test_make_run_in_a_new_clone(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    run("git", "clone", "--quiet", CHECKOUT, tmp_path / "clone")
    cli = Command(
        tmp_path / "data", tmp_path / "models", program=["make", "-C", tmp_path / "clone"]
    )
    port = free_port()
    with cli.running("run", f"ARGS=--port {port}") as make, cli.client(make, port, 900) as client:
        assert_the_demo_works(client, cli.printed_link())
