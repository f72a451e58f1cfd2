"""The HTTP API of `wattline view`, and who it lets in."""

import contextlib
import http.client
import json
import re
import shutil
import signal
import socket
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest

from tests.e2e import test_power_model as modelled
from tests.e2e.support import (
    PATIENCE_S,
    VIEWS,
    WATTLINE,
    assert_refused,
    background,
    is_running,
    output_of,
    wait_until,
    wattline,
)


class Server:
    def __init__(self, process):
        self.process = process
        url = urlsplit(process.stdout.readline().strip())
        self.port, self.token = url.port, url.fragment.removeprefix("token=")

    def send(self, method, path, body=None, **headers):
        headers = {"Authorization": f"Bearer {self.token}"} | headers
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_S)
        with contextlib.closing(connection):
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return response, response.read()

    def call(self, route, body=None, status=200, **params):
        content = json.dumps(body) if isinstance(body, dict) else body
        path = f"/api/{route}?{urlencode(params, doseq=True)}"
        response, text = self.send("GET" if body is None else "POST", path, content)
        assert response.status == status, text
        return json.loads(text)

    def wait_for_end(self):
        def ended():
            status = self.call("record")
            return status["state"] in ("done", "failed") and status

        return wait_until(ended, "the recording to end")


@contextlib.contextmanager
def serving(path, *options):
    with background(WATTLINE, "view", path, "--no-open", *options) as process:
        yield Server(process)
        process.send_signal(signal.SIGTERM)
        assert process.wait(PATIENCE_S) == 0


@pytest.fixture
def folder(tmp_path, phases):
    (tmp_path / "results").mkdir()
    shutil.copy(phases.path, tmp_path / "results/a.wlp")
    shutil.copy(phases.path, tmp_path / "outside.wlp")
    return tmp_path / "results"


@pytest.fixture
def server(folder):
    with serving(folder) as server:
        yield server


@pytest.mark.parametrize("view", VIEWS)
def test_it_answers_as_report_does(server, phases, view):
    answer = server.call("report", result="a.wlp", view=view, time="0.1:", filter="tid!=1")
    printed = phases.json(view, "--time", "0.1:", "--filter", "tid!=1")
    assert answer["notes"] == printed["notes"]
    for name, rows in printed["tables"].items():
        for ours, theirs in zip(answer["tables"][name], rows, strict=True):
            assert {column: ours[column] for column in theirs} == pytest.approx(theirs)


def exported(result, *options):
    """The answers in an exported page."""
    output_of(WATTLINE, "export", result.path, "--format", "html", "-o", "page.html", *options)
    return json.loads(re.search('id="wattline-answers">(.*?)<', Path("page.html").read_text())[1])


def test_a_power_model_gives_the_page_joules(folder):
    trace = modelled.imported(modelled.EVENTS)
    Path("model").write_text(modelled.KEYS)
    shutil.copy(trace.path, folder)
    with serving(folder / trace.path.name, "--power-model", "model") as server:
        assert "energy" in [m["name"] for m in server.call("result")["metrics"] if m["available"]]
        run = server.call("report")["tables"]["run"]
        assert run[0]["energy_j"] == pytest.approx(modelled.KEYS_J)
        rows = server.call("report", view="hotspots", metric="energy")["tables"]["hotspots"]
        assert sum(row["self_j"] for row in rows) == pytest.approx(modelled.KEYS_J)
    answers = exported(trace, "--power-model", "model")
    summary = next(each for each in answers if each["params"] == [["view", "summary"]])
    assert summary["answer"]["tables"]["run"] == run
    assert_refused(wattline("view", trace.path, "--power-model", "no-model"), 1, "no-model")


def test_an_export_holds_every_timeline_row_of_a_big_machine():
    states = [(0, "cpu_idle", 1), (0, "cpu_frequency", 10**6), (1, "cpu_idle", modelled.AWAKE)]
    trace = modelled.imported([(at, cpu, *state) for at, *state in states for cpu in range(128)])
    rows = next(each for each in exported(trace) if each["route"] == "timeline")["answer"]["rows"]
    assert len(rows) >= 2 * 128
    assert [row["id"] for row in rows if not row["series"]] == []


def test_it_listens_only_on_loopback(server):
    sockets = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
    listening = [row[1] for row in sockets if row[3] == "0A"]
    assert [address for address in listening if address.endswith(f":{server.port:04X}")] == [
        f"0100007F:{server.port:04X}"
    ]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": ""}, 401),
        ({"Authorization": "Bearer 0"}, 401),
        ({"Host": "example.test"}, 403),
        ({"Host": "localhost.example.test"}, 403),
        ({"Origin": "http://example.test"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:9", "Origin": "http://localhost:8"}, 403),
        ({"Host": "localhost:9", "Origin": "http://localhost:9"}, 200),  # through a tunnel
    ],
)
def test_who_is_let_in(server, headers, status):
    assert server.send("GET", "/api/info", **headers)[0].status == status


def test_the_page_needs_no_token_and_has_a_strict_policy(server):
    response, page = server.send("GET", "/", Authorization="")
    assert response.status == 200
    assert server.token.encode() not in page
    policy = response.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy


def test_nothing_outside_the_folder_is_touched(server, folder):
    outside = folder.parent / "outside.wlp"
    (folder / "link.wlp").symlink_to(outside)
    for name, status in [("../outside.wlp", 400), (str(outside), 400), ("link.wlp", 403)]:
        server.call("report", status=status, result=name)
        server.call("delete", {"result": name}, status)
    server.call("rename", {"result": "a.wlp", "name": "../moved"}, 400)
    server.call("analyses", {"name": "../mine", "knobs": {}}, 400)
    assert server.call("import", outside.read_bytes(), name="../up.wlp") == {"result": "up.wlp"}
    assert sorted(path.name for path in folder.parent.iterdir()) == ["outside.wlp", "results"]


def test_one_open_file_allows_no_changes(folder):
    shutil.copy(folder / "a.wlp", folder / "b.wlp")
    with serving(folder / "a.wlp") as server:
        assert server.call("report")["view"] == "summary"
        server.call("report", status=403, result="b.wlp")
        server.call("delete", {"result": "a.wlp"}, 403)
        server.call("record", {"analysis": "hotspots", "command": "true"}, 403)


def test_results_are_renamed_imported_and_deleted(server, folder):
    assert (
        server.call("import", (folder / "a.wlp").read_bytes(), name="a.wlp")["result"] == "a-2.wlp"
    )
    server.call("rename", {"result": "a-2.wlp", "name": "a"}, 400)
    assert server.call("rename", {"result": "a-2.wlp", "name": "b"}) == {"result": "b.wlp"}
    server.call("delete", {"result": "a.wlp"})
    assert "notes.txt" in server.call("import", b"no trace", 422, name="notes.txt")["error"]
    assert [row["file"] for row in server.call("results")["tables"]["results"]] == ["b.wlp"]
    wait_until(lambda: len(list(folder.iterdir())) == 1, "the upload's folder to go")


def test_malformed_requests_get_errors(server, folder):
    (folder / "damaged.wlp").write_bytes(b"not a result")
    assert "damaged.wlp" in server.call("report", status=422, result="damaged.wlp")["error"]
    for params in [{"view": "x"}, {"by": "x"}, {"time": "2:1"}, {"limit": -1}, {"x": 1}]:
        server.call("report", status=400, result="a.wlp", **params)
    server.call("timeline", status=400, result="a.wlp", pixels=10**6)
    for body in [b"{", b"[]", b"\xff", b'{"analysis": 5}', b'{"analysis": "hotspots", "pid": "x"}']:
        server.call("record", body, 400)
    assert server.send("POST", "/api/stop", **{"Content-Length": "9999999"})[0].status == 413
    with socket.create_connection(("127.0.0.1", server.port)) as raw:
        raw.sendall(b"\x00\xff nonsense\r\n\r\n")
    assert server.call("info")["can_change"]


def test_a_custom_analysis_records_a_command(server, folder):
    knobs = {"cpu-sampling": "on", "sampling-interval": "5"}
    server.call("analyses", {"name": "coarse", "description": "few samples", "knobs": knobs})
    recording = {"analysis": "coarse", "knobs": {"stacks": "off"}, "command": "echo '$HOME; x'"}
    line = server.call("command-line", recording)["command_line"]
    assert line == "wattline record -a coarse -k stacks=off -- echo '$HOME; x'"
    server.call("record", recording)
    status = server.wait_for_end()
    assert (status["state"], status["output"]) == ("done", "$HOME; x\n")
    run = server.call("report", result=status["result"])["tables"]["run"][0]
    assert run["sampling_interval_ms"] == 5


def test_a_recording_that_cannot_start_says_why(server):
    server.call("record", {"analysis": "hotspots", "command": "no-such-program"})
    status = server.wait_for_end()
    assert (status["state"], status["exit_status"], status["result"]) == ("failed", 127, None)
    assert "not found" in status["output"]


def test_the_server_takes_its_recording_with_it(folder):
    with serving(folder) as server:
        server.call(
            "record", {"analysis": "hotspots", "command": "sh -c 'echo $$; exec sleep 600'"}
        )
        pid = int(wait_until(lambda: server.call("record")["output"], "the command to start"))
        server.call("record", {"analysis": "hotspots", "command": "true"}, 400)
    assert not is_running(pid)


def test_bad_starts_are_refused(server, folder):
    assert_refused(wattline("view", folder, "--port", server.port), 1, server.port, "--port")
    assert_refused(wattline("view", folder / "none.wlp"), 1, "none.wlp")
    same = [folder / "a.wlp", "--format", "html", "-o", folder / "a.wlp"]
    assert_refused(wattline("export", *same), 2, "the result itself")
