"""Analysis types, their knobs, and the key files that users make of them."""

import json

import pytest

from tests.e2e.support import WATTLINE, assert_refused, output_of, record, wattline


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    folder = tmp_path / "config/wattline/analyses"
    folder.mkdir(parents=True)
    return folder


def knobs_of(analysis):
    rows = json.loads(output_of(WATTLINE, "list", "knobs", "--format", "json"))["tables"]["knobs"]
    return {row["knob"]: row[analysis] for row in rows}


def test_the_built_in_analyses_differ_in_their_switches():
    switches = ["cpu-sampling", "sleep-data", "frequency-data", "meters", "platform-data"]

    def turned_on(analysis):
        return [knob for knob in switches if knobs_of(analysis)[knob] == "on"]

    assert turned_on("energy") == switches
    assert turned_on("sleep") == ["sleep-data"]
    assert turned_on("frequency") == ["frequency-data"]


def test_a_copy_is_edited_and_run_by_name(tmp_path, folder):
    text = output_of(WATTLINE, "list", "analyses", "hotspots")
    (folder / "coarse.ini").write_text(text.replace("interval = 1.003", "interval = 10"))
    assert knobs_of("coarse") == knobs_of("hotspots") | {"sampling-interval": "10"}
    run = record(tmp_path, "true", flags=["-a", "coarse"]).summary()
    assert (run["analysis"], run["sampling_interval_ms"]) == ("coarse", 10)


def test_analyses_combine_and_knobs_override_them(tmp_path):
    flags = ["-a", "hotspots,sleep", "-k", "sampling-interval=4"]
    result = record(tmp_path, "sleep", 0.1, flags=flags)
    assert result.summary()["sampling_interval_ms"] == 4
    assert result.rows("idle")


SAVED_AS = {
    "BOM and CRLF": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "capitals": str.upper,
    "blank lines and indents": lambda text: text.replace("\n", " \n\n  "),
    "no last newline": str.rstrip,
    "no-break spaces": lambda text: text.replace(" = ", "\u00a0=\u00a0"),
    "quotes and comments": lambda text: text.replace("= on", '= "on"  # checked'),
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_a_file_reads_the_same_however_it_was_saved(folder, save):
    text = output_of(WATTLINE, "list", "analyses", "energy")
    (folder / "mine.ini").write_bytes(save(text).encode())
    assert knobs_of("mine") == knobs_of("energy")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"[knobs]\nsleep-dta = on\n", ["sleep-dta", "sleep-data"]),
        (b"[knobs]\nstacks = maybe\n", ["stacks", "on or off"]),
        (b"[knobs]\nstacks = on\nstacks = off\n", ["stacks", "twice"]),
        (b"[knob]\nstacks = on\n", ["[knobs]"]),
        (b"stacks = on\n", ["group"]),
        ("[knobs]\nstacks = on\n".encode("utf-16"), ["UTF-8"]),
    ],
)
def test_a_faulty_file_is_refused_by_name(tmp_path, content, words):
    (tmp_path / "mine.ini").write_bytes(content)
    assert_refused(wattline("record", "-a", "mine", "--", "true"), 125, "mine.ini", *words)
