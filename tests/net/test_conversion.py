import gzip
import logging
import os
import random
import subprocess
import sys

import numpy as np
import pytest

from gopher.engine.settings import OWN_NETWORK
from gopher.net import PLANES, conversion, loading
from gopher.net.calibration import Checks, Errors, calibrate, errors_of
from gopher.net.loading import load_network
from gopher.net.network import Network
from gopher.net.plans import plan_path, save_plan
from gopher.net.reading import check_model, read_model
from tests.helpers import random_game
from tests.net.toy import Toy

KINDS = [
    (8, "RELU"),
    (10, "RELU"),
    (11, "MISH"),
    (12, "SILU"),
    (14, "RELU"),
    (15, "MISH"),
    (16, "MISH"),
]


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(loading, "cache_root", lambda: tmp_path)


def converted(path, size, quantise=True):
    """In this process; with all that it reported."""
    steps = []
    graph = conversion.convert(path, size, quantise, 1, lambda step, done: steps.append(step))
    return Network(graph), " ".join(steps)


def errors_against(toy, network, positions=30):
    rng, size = random.Random(1), network.size
    games = [random_game(rng, size, rng.randrange(size**2)) for _ in range(positions)]
    inputs = [network.inputs(game, game.to_move, [0]) for game in games]
    rows = [toy.outputs(p.reshape(size, size, PLANES), f[0]) for p, f in inputs]
    checks = Checks(*map(np.concatenate, zip(*inputs, strict=True)), np.array(rows))
    misses = abs(network.run(checks.planes, checks.features) - checks.rows)
    assert (misses.mean(axis=0) < 0.1 + 0.1 * abs(checks.rows).mean(axis=0)).all()
    return errors_of(network, checks, lambda done: None)


@pytest.mark.parametrize(("version", "activation"), KINDS)
@pytest.mark.parametrize(("size", "suffix"), [(2, "txt"), (7, "bin")])
def test_the_float_graph_is_the_forward_pass(version, activation, size, suffix, tmp_path):
    toy = Toy(version, activation, binary=suffix == "bin")
    network = converted(toy.save(tmp_path / f"toy.{suffix}.gz"), size, quantise=False)[0]
    game = random_game(random.Random(version), size, 20)
    planes, features = network.inputs(game, game.to_move, [0, 5])
    for grid, row in zip(planes, network.run(planes, features), strict=True):
        expected = toy.outputs(grid.reshape(size, size, PLANES), features[0])
        np.testing.assert_allclose(row, expected, rtol=1e-4, atol=1e-3)


@pytest.mark.parametrize(("version", "activation"), [(8, "RELU"), (15, "MISH")])
@pytest.mark.parametrize("top", [None, 64])
def test_integers_stay_close(version, activation, top, tmp_path, monkeypatch):
    if top:
        monkeypatch.setattr(conversion, "top_weight", lambda: top)
    toy = Toy(version, activation)
    network, news = converted(toy.save(tmp_path / "toy.bin.gz"), 5)
    assert max(errors_against(toy, network)) < 0.015
    assert "16 of 18 convolutions in int8" in news


def test_what_integers_would_spoil_stays_in_float(tmp_path, monkeypatch):
    monkeypatch.setattr(conversion, "top_weight", lambda: 2)
    monkeypatch.setattr(conversion, "TOLERANCE", Errors(1e-4, 1e-4))
    toy = Toy()
    network, news = converted(toy.save(tmp_path / "toy.bin.gz"), 5)
    assert max(errors_against(toy, network)) < 1e-3
    assert "of 18" in news and "16 of 18" not in news


def test_a_stored_plan_spares_its_own_network_the_calibration(tmp_path):
    toy = Toy()
    path = toy.save(tmp_path / "toy.bin.gz")
    save_plan(conversion.find_plan(read_model(path), [3, 5], 1, lambda *_: None), path)
    network, news = converted(path, 4)
    assert news == "" and max(errors_against(toy, network)) < 0.015
    assert "calibrating" in converted(Toy(9).save(path), 2)[1]
    plan_path(path).write_bytes(plan_path(path).read_bytes()[:200])
    with pytest.raises(ValueError, match=r"toy\.bin\.gz\.plan\.npz: it is damaged"):
        load_network(path, 2)


@pytest.mark.parametrize("size", [6, pytest.param(16, marks=pytest.mark.slow)])
def test_the_shipped_plan_is_current_and_holds_on_other_sizes(size):
    network, news = converted(OWN_NETWORK, size)
    checks = calibrate(read_model(OWN_NETWORK), size, 1, lambda done: None)[1]
    assert news == "" and max(errors_of(network, checks, lambda done: None)) < 0.015


def test_a_converter_that_dies_is_an_error(tmp_path):
    with pytest.raises(ValueError, match="its conversion broke off"):
        load_network(Toy().save(tmp_path / "toy.bin.gz"), 3, adopt=subprocess.Popen.kill)


def test_the_cache_goes_by_content_and_mends_itself(tmp_path, caplog):
    caplog.set_level(logging.INFO, "gopher")

    def converts(path, size=3):
        caplog.clear()
        load_network(path, size, quantise=False)
        return "converting" in caplog.text

    path = Toy().save(tmp_path / "a.bin.gz")
    assert converts(path) and not converts(Toy().save(tmp_path / "b.bin.gz"))
    (cached,) = tmp_path.glob("networks/*.graph")
    cached.write_bytes(cached.read_bytes()[:-9] + bytes(9))
    assert converts(path) and not converts(path)
    assert converts(path, 4) and converts(Toy(9).save(path))


def changed(old, new, version=8):
    return gzip.compress(Toy(version).data.replace(old, new, 1))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(Toy().data)[:9000], "truncated"),
        (gzip.compress(Toy().data[:-40]), "truncated"),
        (gzip.compress(Toy(binary=False).data[:50_001]), "truncated"),
        (b"", "not a KataGo network"),
        (gzip.compress(b"1\n0.5 0.25 0.125\n"), "not a KataGo network"),
        (b"<html>Not found</html>", "not a network in gzip"),
        (changed(b"toy\n8", b"toy\n5"), "unsupported: it is of model version 5"),
        (changed(b"toy\n8", b"toy\n17"), "unsupported: it is of model version 17"),
        (changed(b"30\n0", b"30\n1", 15), "unsupported: it imitates people"),
        (changed(b"0\ntrunk", b"1\ntrunk", 15), "unsupported: it uses an option"),
        (changed(b"gpool_block", b"dilated_block"), "unsupported: it has a block"),
        (changed(b"_RELU", b"_GELU", 14), "unsupported: its activation is 'GELU'"),
        (changed(b"mat\n19\n32", b"mat\n19\n33"), "damaged: expected 32"),
        (changed(b"@BIN@", b"@BIN@" + b"\xff" * 4), "damaged: a weight"),
        (gzip.compress(Toy().data + b"more"), "damaged: it goes on"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("read", [read_model, check_model])
def test_a_bad_file_is_named_for_what_it_is(read, content, message, tmp_path):
    path = tmp_path / "net.bin.gz"
    path.write_bytes(content)
    with pytest.raises(ValueError, match=rf"net\.bin\.gz: .*{message}"):
        read(path)


def test_unpacked_files_and_windows_line_ends_read_the_same(tmp_path):
    (tmp_path / "a.bin").write_bytes(Toy().data)
    (tmp_path / "b.txt").write_bytes(Toy(binary=False).data.replace(b"\n", b"\r\n").rstrip())
    first, second = read_model(tmp_path / "a.bin"), read_model(tmp_path / "b.txt")
    np.testing.assert_array_equal(first.value.ownership.weights, second.value.ownership.weights)


def test_onnx_runtime_keeps_no_telemetry(tmp_path):
    variables = {k: v for k, v in os.environ.items() if not k.startswith(("ORT_", "XDG_"))}
    path = str(Toy().save(tmp_path / "a.gz"))
    script = f"from gopher.net.loading import load_network; load_network({path!r}, 3, False)"
    variables |= {"HOME": str(tmp_path), "GOPHER_CACHE_DIR": str(tmp_path / "cache")}
    subprocess.run([sys.executable, "-c", script], env=variables, check=True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.gz", "cache"]
