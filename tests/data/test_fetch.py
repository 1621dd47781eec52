"""`fetch`, against a server on this machine that replays replies."""

import os
import threading
import time
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
import typer
from typer.testing import CliRunner

from cutline.cli.fetch import fetch as command
from cutline.data.fetching import request
from cutline.data.fetching.providers import PROVIDERS
from cutline.data.load import load_season
from cutline.studies.fetch import downloads, fetch

TOKEN = "0123456789abcdef0123456789abcdef"
E0 = b"Div,Date,HomeTeam,AwayTeam,FTHG,FTAG\nE0,16/08/24,A,B,1,0\nE0,17/08/24,B,A,1,0\n"
PAGE = b"<html><body>Temporarily unavailable</body></html>"


@pytest.fixture
def server(monkeypatch, tmp_path):
    """Gives `replies` in turn, and the last for ever. Waits are recorded, not slept."""
    state = SimpleNamespace(replies=[], requests=[], waits=[])
    finished = threading.Event()

    class Replay(BaseHTTPRequestHandler):
        def do_GET(self):
            state.requests.append((self.path, self.headers["X-Auth-Token"]))
            reply = state.replies[min(len(state.requests), len(state.replies)) - 1]
            if reply is None:
                finished.wait(5)
                return
            status, body, headers = (*reply, {})[:3]
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Replay) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        for name, provider in PROVIDERS.items():
            local = replace(provider, address=f"http://127.0.0.1:{http.server_port}")
            monkeypatch.setitem(PROVIDERS, name, local)
        for name in list(os.environ):
            if name.lower().endswith("_proxy") or (
                name.startswith("CUTLINE_") and name.endswith("_URL")
            ):
                monkeypatch.delenv(name)
        monkeypatch.setenv("CUTLINE_CACHE", str(tmp_path))
        monkeypatch.setenv("FOOTBALL_DATA_TOKEN", TOKEN)
        clock = SimpleNamespace(time=time.time, monotonic=time.monotonic, sleep=state.waits.append)
        monkeypatch.setattr(request, "time", clock)
        yield state
        finished.set()
        http.shutdown()


def fetch_e0(**options):
    return fetch("football-data.co.uk", "premier-league", "2024-25", **options)


def aged(download, days):
    os.utime(download.path, (time.time() - days * 86400 - 1,) * 2)


def test_a_copy_that_was_cut_short_is_never_used(server, refusal):
    server.replies = [(200, E0), (404, b""), (200, E0)]
    fetch_e0().path.write_bytes(E0[: E0.rindex(b"E0")])
    assert "404" in refusal(fetch_e0)
    assert fetch_e0().path.read_bytes() == E0


@pytest.mark.parametrize(
    ("asked", "path", "file"),
    [
        (
            ("football-data.co.uk", "serie-a", "2024/25"),
            "/mmz4281/2425/I1.csv",
            "football-data/2425/I1.csv",
        ),
        (
            ("football-data.org", "PL", 2024),
            "/v4/competitions/PL/matches?season=2024",
            "leagues/football-data-org/PL_2024.json",
        ),
        (
            ("openfootball", "ucl", "2024-25"),
            "/champions-league/master/2024-25/cl.txt",
            "uefa/openfootball/2024-25/cl.txt",
        ),
        (
            ("openfootball", "championship", "2024"),
            "/football.json/master/2024-25/en.2.json",
            "leagues/openfootball/2024-25/en.2.json",
        ),
        (("clubelo", "2024-08-01"), "/2024-08-01", "clubelo/by-date/2024-08-01.csv"),
        (("clubelo", "Porto"), "/Porto", "clubelo/samples/Porto.csv"),
    ],
)
def test_a_real_reply_is_kept_byte_for_byte(server, publishers_data, asked, path, file):
    server.replies = [(200, (publishers_data / file).read_bytes())]
    download = fetch(*asked)
    assert download.path.read_bytes() == server.replies[0][1]
    assert server.requests == [(path, TOKEN if asked[0] == "football-data.org" else None)]
    if asked[0] == "clubelo":
        assert len(load_season("uel-2024-25", ratings=download.path).ratings)
    else:
        assert load_season(download.path).finished


def test_real_replies_that_hold_nothing_or_something_else_are_not_kept(
    server, publishers_data, refusal
):
    files = [
        "clubelo/samples/unknown-club.csv",
        "football-data/samples/2627-E0-holding-EC-rows.csv",
    ]
    server.replies = [(200, (publishers_data / file).read_bytes()) for file in files]
    assert "no rows" in refusal(fetch, "clubelo", "Nowhere")
    assert "holds EC, not E0" in refusal(fetch, "football-data.co.uk", "E0", "2026-27")
    assert downloads() == []


def test_a_fresh_copy_is_not_asked_for_again(server):
    server.replies = [(200, E0)]
    aged(fetch_e0(), 3)
    assert fetch_e0().age == "3 days"
    assert "two downloads a week" in fetch_e0(refresh=True).notes[0]
    assert len(server.requests) == 1
    aged(fetch_e0(), 4)
    assert fetch_e0().age == "0 minutes"
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    "reply",
    [
        (200, PAGE),
        (503, PAGE),
        (404, b""),
        (200, b""),
        (200, E0.replace(b"E0", b"EC")),
        (200, E0.replace(b"/24", b"/23")),
        (200, E0[: E0.rindex(b"E0")]),
        (200, E0, {"Content-Length": 9999}),
        (302, b"", {"Location": "/again"}),
    ],
)
def test_a_bad_reply_never_replaces_a_good_file(server, reply):
    server.replies = [(200, E0), reply]
    aged(fetch_e0(), 10)
    download = fetch_e0()
    assert (download.path.read_bytes(), download.age) == (E0, "10 days")
    assert "This is the earlier copy" in download.notes[0]


def test_retries_are_few_and_back_off(server, refusal):
    server.replies = [(502, PAGE)]
    assert "HTTP 502, in 3 tries" in refusal(fetch_e0)
    assert len(server.requests) == 3
    assert server.waits == pytest.approx([1, 2], abs=0.5)


def test_a_redirect_and_a_passing_fault_are_got_over(server):
    server.replies = [(503, PAGE), (301, b"", {"Location": "/moved"}), (200, E0)]
    assert fetch_e0().path.read_bytes() == E0


def test_silence_times_out(server, refusal, monkeypatch):
    monkeypatch.setattr(request, "TIMEOUT", 0.05)
    server.replies = [None]
    assert "did not answer in time" in refusal(fetch_e0)


def test_the_rate_limit_is_kept_between_calls(server, refusal):
    server.replies = [
        (403, b""),
        (429, b"", {"X-RequestCounter-Reset": 40}),
        (429, b"", {"Retry-After": 900}),
    ]
    assert "your plan" in refusal(fetch, "football-data.org", "ucl")
    assert "asks for a pause" in refusal(fetch, "football-data.org", "ucl")
    assert "asks for a pause" in refusal(fetch, "football-data.org", "PL")
    assert server.waits == pytest.approx([6.1, 40], abs=0.5)
    assert len(server.requests) == 3


@pytest.mark.parametrize("status", [200, 400, 302, 500])
def test_the_token_goes_nowhere_else(server, refusal, tmp_path, caplog, status):
    caplog.set_level("INFO")
    server.replies = [
        (status, f'{{"message": "bad token {TOKEN}"}}'.encode(), {"Location": "/other"})
    ]
    assert TOKEN not in refusal(fetch, "football-data.org", "ucl") + caplog.text
    assert not any(path == "/other" for path, _ in server.requests)
    assert not any(TOKEN.encode() in p.read_bytes() for p in tmp_path.rglob("*") if p.is_file())


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        (("understat", "epl"), "Unknown provider"),
        (("football-data.co.uk", "../../x"), "Unknown competition"),
        (("openfootball", "ucl", "2024-26"), "Write it as 2025-26"),
        (("clubelo", "2024-13-01"), "Give a day"),
        (("football-data.org", "ucl"), "Set FOOTBALL_DATA_TOKEN"),
    ],
)
def test_a_bad_request_is_never_sent(server, refusal, monkeypatch, asked, words):
    monkeypatch.delenv("FOOTBALL_DATA_TOKEN")
    assert words in refusal(fetch, *asked)
    assert server.requests == []


def test_the_command_prints_the_path_and_the_age(server):
    server.replies = [(200, E0)]
    app = typer.Typer()
    app.command()(command)
    result = CliRunner().invoke(app, ["football-data.co.uk", "E0", "2024-25"])
    assert result.stdout == f"{downloads()[0].path}\n"
    assert "0 minutes old" in result.stderr
    aged(downloads()[0], 2)
    assert CliRunner().invoke(app, []).stdout.split()[:3] == ["2", "days", "old"]
