import numpy as np
import pytest

from gopher.net.calibration import Checks, errors_of
from gopher.net.loading import load_network
from tests.net.katago import differences, model_named, start_katago, varied_positions

B6, B10, B28 = "g170-b6c96*.bin.gz", "g170e-b10c128*.bin.gz", "kata1-b28c512nbt*.bin.gz"
MANY = {5: 50, 9: 200, 13: 100, 19: 150}


def positions(size, seed, count):
    return varied_positions(load_network(model_named(B6), size, quantise=False), seed, count)


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("pattern", "counts"),
    [("g170-b6c96*.txt.gz", {7: 30}), slow(B6, MANY), slow(B10, MANY), slow(B28, {9: 20, 19: 10})],
)
def test_float_outputs_are_katagos(pattern, counts, tmp_path):
    model, errors = model_named(pattern), []
    with start_katago(model, tmp_path) as katago:
        for size, count in counts.items():
            network = load_network(model, size, quantise=False)
            errors += [differences(network, katago, game) for game in positions(size, size, count)]
    close = (np.array(errors) < (1e-3, 0.05)).all(axis=1)
    print(f"{pattern}: {close.sum()} of {len(close)} within", np.array(errors)[close].max(axis=0))
    # KataGo has a shortcut that rarely, by the order of a chain's stones, misreads a ladder.
    assert close.mean() >= 0.995


@pytest.mark.parametrize(
    ("pattern", "size", "count"),
    [slow(net, size, 400) for net in (B6, B10) for size in (9, 19)] + [slow(B28, 9, 100)],
)
def test_integers_stay_close_on_other_positions(pattern, size, count):
    exact, fast = (load_network(model_named(pattern), size, quantise) for quantise in (False, True))
    inputs = [exact.inputs(game, game.to_move, [0]) for game in positions(size, 1, count)]
    rows = [exact.run(*position) for position in inputs]
    checks = Checks(*map(np.concatenate, (*zip(*inputs, strict=True), rows)))
    errors = errors_of(fast, checks, lambda done: None)
    print(pattern, size, errors)
    assert max(errors) < 0.015
