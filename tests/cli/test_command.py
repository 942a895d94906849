import os
import re
import subprocess
import sys

import numpy as np
import pytest

from tests.helpers import GOPHER, ROOT, run_gopher


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--playouts -1", "playouts must be"),
        ("--playouts 99999999999", "playouts must be"),
        ("--threads many", "not a valid integer"),
        ("--memory 99999999", "memory must be"),
        ("--move-time 0", "move-time must be"),
        ("--resign 2", "resign must be"),
        ("--rollout heavy", "one of light, tactical"),
        ("--thread 1", "--threads"),
        ("--config missing.toml", "missing.toml: No such file"),
        ("mach", "no such command 'mach'; there are review, match"),
        ("--threads 1 bench", "do not go before"),
        ("bench --size 2 --seconds 0.01 --peer x", "{playouts}"),
    ],
)
def test_a_bad_option_gets_one_line(arguments, message):
    done = run_gopher(*arguments.split())
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert message in done.stderr


def test_options_override_the_settings_file(tmp_path):
    path = tmp_path / "My Games" / "围棋.toml"
    path.parent.mkdir()
    path.write_text("playouts = 5\nrave = false\nrules = 'japanese'\n")
    reply = run_gopher("--config", path, "--rave", script="gopher-param\nkata-get-rules\n").stdout
    assert all(part in reply for part in ("playouts 5\n", "rave 1\n", "TERRITORY"))


def test_the_handshake_and_help_need_no_numba():
    code = (
        "import sys; from gopher.cli.play import gopher;"
        "gopher(['--help'], standalone_mode=False); sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-P", "-c", code], capture_output=True).returncode == 0


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_person_at_a_terminal_is_told_what_to_type():
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"quit\n")
    done = subprocess.run(GOPHER, stdin=terminal, capture_output=True, text=True, timeout=60)
    assert (done.stdout, "waiting for GTP commands" in done.stderr) == ("= \n\n", True)


def test_bench_measures_itself_and_a_peer_and_signs():
    options = ["--size", 5, "--rollout", "light", "--seconds", 0.01]
    done = run_gopher("bench", *options, "--peer", "gopher --playouts {playouts}")
    assert len(re.findall(r"5x5 .*light( +[\d,.]+){2,}", done.stdout)) == 3
    assert done.stdout.endswith(run_gopher("bench", "--signature").stdout)
    assert len(re.findall(r"[\d.]+%", run_gopher("bench", *options, "--backups").stdout)) == 4


def test_training_learns_from_the_samples(tmp_path):
    out = tmp_path / "weights.npz"
    done = run_gopher("train", "patterns", ROOT / "sgf_samples", "--out", out)
    assert "patterns written" in done.stdout, done.stderr
    with np.load(out) as stored:
        assert stored["keys"].any()
        assert 0.5 < abs(stored["logits"]).max() < 20
        assert len(np.unique(stored["rollouts"])) > 100


def test_quit_ends_pondering():
    done = run_gopher("--ponder", "--playouts", 1, script="genmove b\nquit\n")
    assert (done.returncode, done.stdout.count("="), done.stderr) == (0, 2, "")
