import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from core.games.omok.engine.network import evaluate
from core.games.omok.engine.searcher import Searcher
from core.games.omok.engine.setup import cell_of
from core.games.omok.engine.weights import MEMBERS, read
from core.model.grid import Point
from tui.cli import main

FIXTURES = Path(__file__).parents[2] / "fixtures"


@pytest.fixture
def train(monkeypatch, capsys):
    def run(folder, words, quick="--pairs 2 --nodes 100"):
        arguments = [str(folder), *quick.split(), *words.split()]
        monkeypatch.setattr(sys, "argv", ["parlour", "omok-train", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        return (stop.value.code or 0, *capsys.readouterr())

    return run


def same_weights(*folders):
    first, second = (dict(np.load(folder / "weights.npz")) for folder in folders)
    return all(np.array_equal(first[name], second[name]) for name in first)


def test_a_resumed_run_ends_where_an_unbroken_one_does(train, tmp_path):
    status, whole, _ = train(tmp_path / "whole", "--rounds 3")
    parts = [train(tmp_path / "parts", f"--rounds {rounds} --jobs 1")[1] for rounds in (1, 3)]
    assert (status, whole.count("Round"), "".join(parts)) == (0, 3, whole)
    assert same_weights(tmp_path / "whole", tmp_path / "parts")
    train(tmp_path / "other", "--rounds 3 --seed 2")
    assert not same_weights(tmp_path / "whole", tmp_path / "other")


@pytest.mark.parametrize("content", [b"", b"PK\x03\x04 cut short", b"text"])
def test_a_damaged_run_is_named_and_left_alone(train, tmp_path, content):
    (tmp_path / "progress.npz").write_bytes(content)
    status, _, err = train(tmp_path, "--rounds 1")
    assert (status, (tmp_path / "progress.npz").read_bytes()) == (1, content)
    assert "progress.npz is damaged" in err


def test_a_run_remembers_its_options_until_they_are_changed(train, tmp_path):
    assert "--rule freestyle" in train(tmp_path / "whole", "--rounds 2 --seed 5")[2]
    train(tmp_path / "parts", "--rounds 1 --seed 5")
    assert "--seed 5 --pairs 2 --nodes 100" in train(tmp_path / "parts", "--rounds 2", quick="")[2]
    assert same_weights(tmp_path / "whole", tmp_path / "parts")
    assert "--seed 5 --pairs 3" in train(tmp_path / "parts", "--rounds 3 --pairs 3", quick="")[2]


def test_more_epochs_fit_further_to_the_same_games(train, tmp_path):
    reports = [train(tmp_path / n, f"--rounds 1 --epochs {n}")[1] for n in ("1", "200")]
    assert reports[0] == reports[1] and not same_weights(tmp_path / "1", tmp_path / "200")
    assert "--epochs 200" in train(tmp_path / "200", "--rounds 1")[2]


def test_a_finished_run_writes_its_weights_again_and_says_where(train, tmp_path):
    train(tmp_path / "run", "--rounds 2")
    (tmp_path / "run" / "weights.npz").rename(tmp_path / "weights.npz")
    status, out, err = train(tmp_path / "run", "--rounds 1")
    assert (status, out) == (0, "") and "after 2 rounds are in" in err
    assert "A --rounds above 2 would carry on" in err
    assert same_weights(tmp_path, tmp_path / "run")


def test_weights_from_elsewhere_are_not_replaced(train, tmp_path):
    (tmp_path / "weights.npz").write_bytes(b"mine")
    status, _, err = train(tmp_path, "--rounds 1")
    assert (status, (tmp_path / "weights.npz").read_bytes()) == (1, b"mine")
    assert "would replace it" in err


def test_missing_games_are_named(train, tmp_path):
    train(tmp_path, "--rounds 1")
    (tmp_path / "games-1.npz").unlink()
    status, _, err = train(tmp_path, "--rounds 2")
    assert status == 1 and "games-1.npz is missing" in err


def scores(weights_file):
    searcher = Searcher(15, "freestyle", read(weights_file))
    for point in (Point(8, 8), Point(7, 9), Point(8, 9), Point(3, 3), Point(8, 10)):
        searcher.play(cell_of(point, 15))
        yield evaluate(searcher.state)


# training-2 is what release 0.2.0 left of this command, less its weights.npz:
# parlour omok-train FOLDER --pairs 2 --nodes 100 --rounds 1 --rule renju --size 9 --seed 3
@pytest.mark.parametrize(
    ("run", "options", "as_released"),
    [
        ("training-1", "--rule freestyle --size 15", [18, -8, 2, -14, -2]),
        ("training-2", "--rule renju --size 9", [-2, -4, -9, -2, -15]),
    ],
)
def test_a_run_of_each_format_keeps_its_judgement_and_carries_on(
    train, tmp_path, run, options, as_released
):
    folder = shutil.copytree(FIXTURES / run, tmp_path / "run")
    assert options in train(folder, "--rounds 1")[2]
    assert list(scores(folder / "weights.npz")) == as_released
    assert train(folder, "--rounds 2")[1].startswith("Round 2")


def test_weights_of_format_1_play_and_start_a_run(train, tmp_path):
    with np.load(FIXTURES / "training-1" / "progress.npz") as saved:
        weights = {name: saved[name] for name in saved if name not in ("kinds", "round")}
        weights["features"] += saved["kinds"][:, MEMBERS.argmax(0)]
    np.savez(tmp_path / "old.npz", **weights)
    assert list(scores(tmp_path / "old.npz")) == [18, -8, 2, -14, -2]
    assert train(tmp_path / "run", f"--rounds 1 --from {tmp_path / 'old.npz'}")[0] == 0


def test_a_folder_that_cannot_be_made_is_named(train, tmp_path):
    (tmp_path / "file").touch()
    status, _, err = train(tmp_path / "file" / "run", "--rounds 1")
    assert status == 1
    assert "Can't use" in err
    assert "not a folder" in train(tmp_path / "file", "--rounds 1")[2]


def test_a_run_takes_another_rule_several_sizes_and_weights_to_begin_with(train, tmp_path):
    train(tmp_path / "first", "--rounds 1")
    words = f"--rule renju --size 7 --size 20 --from {tmp_path / 'first' / 'weights.npz'}"
    train(tmp_path / "whole", f"--rounds 3 {words}")
    train(tmp_path / "parts", f"--rounds 1 {words}")
    assert "--rule renju --size 7 --size 20" in train(tmp_path / "parts", "--rounds 3")[2]
    assert same_weights(tmp_path / "whole", tmp_path / "parts")
    assert [read(tmp_path / "whole" / f"games-{n}.npz")["size"] for n in (1, 2, 3)] == [7, 20, 7]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--rule caro", "The rule must be"),
        ("--size 21", "The size must be"),
        ("--from nowhere.npz", "Can't use nowhere.npz"),
        (f"--from {__file__}", "isn't a weights file"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(train, tmp_path, words, message):
    status, _, err = train(tmp_path / "run", words)
    assert status and message in err and not (tmp_path / "run").exists()


@pytest.mark.parametrize("name", ["features", "deep_weights", "quiet_step"])
def test_weights_that_are_not_numbers_are_refused(train, tmp_path, name):
    train(tmp_path, "--rounds 1")
    for path in tmp_path / "weights.npz", tmp_path / "progress.npz":
        saved = read(path)
        np.savez(path, **saved | {name: saved[name] * np.nan})
    assert "weights.npz is damaged" in train(tmp_path / "new", f"--from {tmp_path}/weights.npz")[2]
    assert "progress.npz is damaged" in train(tmp_path, "--rounds 2")[2]


def test_a_run_under_way_says_that_it_keeps_its_own_weights(train, tmp_path):
    train(tmp_path / "first", "--rounds 1")
    words = f"--from {tmp_path / 'first' / 'weights.npz'} --rounds"
    said = [train(tmp_path / "run", f"{words} {rounds}")[2] for rounds in (1, 2)]
    assert ["the run's own weights" in each for each in said] == [False, True]


def test_a_run_keeps_to_its_rule(train, tmp_path):
    train(tmp_path, "--rounds 1")
    assert "are freestyle" in train(tmp_path, "--rounds 2 --rule renju")[2]


def test_the_weights_do_not_depend_on_how_many_threads_numpy_has(train, tmp_path):
    for threads in (1, 2):
        with threadpool_limits(threads):
            train(tmp_path / str(threads), "--rounds 1")
    assert same_weights(tmp_path / "1", tmp_path / "2")
