import shutil

import pytest

from gopher.engine import warmup
from tests.helpers import send_all, start_gopher
from tests.net.toy import Toy


@pytest.fixture(scope="session", autouse=True)
def compiled():
    """So that no test meets the interpreted stand-ins by chance."""
    warmup.start_warmup()
    warmup.start_network_warmup().join()
    warmup.wait_until_ready()


@pytest.fixture(scope="session")
def running_gopher():
    with start_gopher() as client:
        yield client


@pytest.fixture
def gtp(running_gopher):
    """An engine on real pipes, as if just started, with a small seeded budget."""
    send_all(
        running_gopher,
        "boardsize 9; komi 7.5; kgs-rules chinese; time_settings 0 1 0; gopher-param seed 1;"
        "gopher-param playouts 1000; gopher-param resign 0.1; gopher-param ponder 0",
    )
    return running_gopher


@pytest.fixture(scope="session")
def toy_file(tmp_path_factory):
    return Toy().save(tmp_path_factory.mktemp("networks") / "toy.bin.gz")


@pytest.fixture
def browse():
    """Opens a file in Chromium. A script's error, a dialog or a failed request fails the test."""
    playwright = pytest.importorskip("playwright.sync_api")
    if not shutil.which("chromium"):
        pytest.skip("chromium is not installed")
    trouble = []
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for event in ("pageerror", "dialog", "requestfailed"):
            page.on(event, lambda what: trouble.append(what))

        def open_file(path, width=1200):
            page.set_viewport_size({"width": width, "height": 800})
            page.goto(path.as_uri())
            return page

        yield open_file
    assert trouble == []
