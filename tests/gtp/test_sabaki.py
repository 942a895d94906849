import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.helpers import GOPHER, parse_info


def has_controller():
    probe = ["node", "-e", "require('@sabaki/gtp')"]
    return shutil.which("node") and subprocess.run(probe, capture_output=True).returncode == 0


def test_sabakis_controller_syncs_analyses_and_plays():
    if not has_controller():
        pytest.skip("npm's @sabaki/gtp is not installed")
    command = ["node", Path(__file__).with_name("sabaki.js"), *GOPHER, "--playouts", "200"]
    seen = json.loads(subprocess.run(command, capture_output=True, timeout=120, check=True).stdout)
    assert (seen["name"], seen["white"], seen["history"]) == ("gopher", "E5", 4)
    assert seen["move"].startswith("play ")
    assert all("." in entry["winrate"] for entry in parse_info(seen["reports"][0]))
