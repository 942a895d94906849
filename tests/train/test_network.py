import random
import re

import numpy as np
import pytest

from gopher import BLACK
from gopher.engine.settings import OWN_NETWORK
from gopher.net import FIGURES, LOSS, PASS_LOGIT, PLANES, SCORE, WIN
from gopher.net.conversion import float_graph
from gopher.net.loading import load_network
from gopher.net.network import Network
from gopher.net.plans import load_plan
from gopher.net.reading import read_model
from gopher.net.writing import write_model
from gopher.train.labels import SHARES, Shard, label_shards, load_shard, plan_shards
from tests.helpers import ROOT, random_game, run_gopher
from tests.net.katago import differences, start_katago
from tests.net.toy import Toy

torch = pytest.importorskip("torch", reason="the train extra is not installed")

from gopher.train.fitting import Trainer  # noqa: E402
from gopher.train.losses import losses_of, to_batch  # noqa: E402
from gopher.train.student import deepened, forward, map_weights, new_model  # noqa: E402
from gopher.train.teacher import TorchNetwork  # noqa: E402


@pytest.fixture(scope="module")
def student(tmp_path_factory):
    """A file with no weight left at zero, the network that runs it, and what that labels."""
    folder, noise = tmp_path_factory.mktemp("student"), np.random.default_rng(1)
    model = map_weights(lambda w: w + noise.normal(0, 0.02, w.shape), new_model(3, 32, noise))
    write_model(model, path := folder / "student.bin.gz")
    network, shard = load_network(path, 5, quantise=False), Shard(1, 5, 200)
    label_shards([shard], network, [], 1, folder)
    return path, network, load_shard(shard, folder)


def test_pytorch_computes_what_the_written_file_does(student):
    path, _, samples = student
    model = map_weights(lambda w: torch.tensor(w, dtype=torch.float32), read_model(path))
    batch = to_batch(samples, 0, "cpu", torch.float32)
    outputs, figures = forward(model, batch.planes, batch.features), batch.rows[:, -FIGURES:]
    for ours, labelled in (
        (outputs.policy, torch.cat([batch.rows[:, :25], figures[:, [PASS_LOGIT]]], 1)),
        (outputs.ownership.tanh(), batch.rows[:, 25:50]),
        (outputs.odds, figures[:, WIN] - figures[:, LOSS]),
        (outputs.scores, figures[:, SCORE:]),
    ):
        np.testing.assert_allclose(ours, labelled, rtol=2e-3, atol=2e-3)
    assert losses_of(outputs, batch).total() < 1e-3


@pytest.mark.parametrize(("version", "activation"), [(8, "RELU"), (15, "MISH"), (16, "SILU")])
def test_a_teacher_says_the_same_in_pytorch(tmp_path, version, activation):
    graph = float_graph(read_model(Toy(version, activation).save(tmp_path / "toy.bin.gz")), 7)
    usual = Network(graph)
    teacher = TorchNetwork(graph, "cuda" if torch.cuda.is_available() else "cpu")
    inputs = usual.inputs(random_game(random.Random(1), 7, 20), BLACK, range(8))
    np.testing.assert_allclose(teacher.run(*inputs), usual.run(*inputs), rtol=0.01, atol=0.02)


def test_shards_labelled_together_have_positions_of_their_own_and_the_right_labels(
    student, tmp_path
):
    network, shards = student[1], [Shard(1, 5, 60), Shard(2, 5, 60)]
    label_shards(shards, network, [], 1, tmp_path)
    first, second = (load_shard(shard, tmp_path) for shard in shards)
    assert len(first) == len(second) == 60
    assert not np.array_equal(first["planes"], second["planes"])
    planes = np.unpackbits(second["planes"], axis=2, count=PLANES, bitorder="little")
    rows = network.run(planes, second["globals"].astype(np.float32))
    np.testing.assert_allclose(second["row"], rows, rtol=0.01, atol=0.01)


def test_added_blocks_share_the_work_from_the_start_and_change_little(tmp_path):
    model = read_model(OWN_NETWORK)
    deeper = deepened(model, len(model.blocks) + 4)
    assert all(block.closing.weights.any() for block in deeper.blocks)
    write_model(deeper, path := tmp_path / "deeper.bin.gz")
    network, grown = (load_network(file, 9, quantise=False) for file in (OWN_NETWORK, path))
    inputs = network.inputs(random_game(random.Random(1), 9, 20), BLACK, range(8))
    ownerships = [net.run(*inputs)[:, 81:162] for net in (network, grown)]
    assert grown.cost > 1.2 * network.cost
    assert abs(np.subtract(*ownerships)).mean() < 0.15 * abs(ownerships[0]).mean()


def test_katago_reads_the_written_file(student, tmp_path):
    path, network, _ = student
    game = random_game(random.Random(1), 5, 8)
    with start_katago(path, tmp_path) as katago:
        assert max(differences(network, katago, game)) < 0.01


def test_a_symmetry_moves_planes_and_labels_alike(student):
    samples = student[2].copy()
    samples["row"][:, :25] = samples["row"][:, 25:50] = samples["planes"][..., 0] >> 1 & 1
    batches = [to_batch(samples, view, "cpu", torch.float32) for view in range(8)]
    for batch in batches:
        assert torch.equal(batch.planes[:, 1].flatten(1).repeat(1, 2), batch.rows[:, :50])
    assert len({batch.rows.numpy().tobytes() for batch in batches}) == 8


def test_a_run_taken_up_from_its_checkpoint_ends_the_same(student, tmp_path):
    samples = student[2][:32]
    whole, resumed = (Trainer(new_model(1, 32, np.random.default_rng(0)), 0.004, 6) for _ in "ab")
    for step in range(6):
        whole.learn([(samples, step), (samples, 0)])
        if step == 2:
            whole.save(tmp_path / "checkpoint.npz")
    resumed.load(tmp_path / "checkpoint.npz", [(samples, 0)])
    for step in range(resumed.step, 6):
        resumed.learn([(samples, step), (samples, 0)])
    assert all(map(torch.equal, whole.average, resumed.average, strict=True))


def test_a_plan_gives_each_size_its_share_and_grows_at_the_end():
    small, large = plan_shards(10**6, SHARES), plan_shards(10**7, SHARES)
    assert large[: len(small)] == small
    for size, share in SHARES.items():
        assert np.mean([shard.size == size for shard in large]) == pytest.approx(share, abs=0.01)


def test_the_command_learns_resumes_and_keeps_to_one_teacher(student, tmp_path):
    out, work = tmp_path / "net.bin.gz", tmp_path / "work"
    options = [ROOT / "sgf_samples", "--out", out, "--work", work, "--size", 9, "--positions", 600]
    options += ["--blocks", 1, "--width", 32, "--steps", 40]
    done = run_gopher("train", "network", student[0], *options)
    losses = [float(loss) for loss in re.findall(r"ownership ([\d.]+)", done.stdout)]
    assert losses and losses[-1] < 0.7 * losses[0], done.stderr
    assert load_plan(out).extents
    first, labelled = (
        read_model(out),
        {path: path.stat().st_mtime_ns for path in work.glob("*.npy")},
    )
    assert run_gopher("train", "network", student[0], *options).stdout.count("step") == 1
    assert labelled == {path: path.stat().st_mtime_ns for path in labelled}
    np.testing.assert_array_equal(first.globals, read_model(out).globals)
    other = run_gopher("train", "network", Toy().save(tmp_path / "toy.bin.gz"), *options)
    assert (other.returncode, "another teacher's" in other.stderr) == (2, True)
