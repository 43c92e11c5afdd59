import sys

import numpy as np
import pytest

from tui.cli import main


@pytest.fixture
def train(monkeypatch, capsys):
    def run(folder, words):
        quick = ["--pairs", "2", "--nodes", "100"]
        monkeypatch.setattr(
            sys, "argv", ["parlour", "omok-train", str(folder), *quick, *words.split()]
        )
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


def test_a_folder_that_cannot_be_made_is_named(train, tmp_path):
    (tmp_path / "file").touch()
    status, _, err = train(tmp_path / "file" / "run", "--rounds 1")
    assert status == 1
    assert "Can't use" in err
