import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.games.mastermind.pegs import INITIALS
from tui.settings.keymap_file import SIZE_LIMIT, load_keymap
from tui.settings.keys import ACTIONS, Keymap

CLEAN = '# Mine\n[keys]\nundo = ["f3", "ctrl+k"]\nhint = "f2"\n'


@pytest.fixture
def load(tmp_path):
    def read(content):
        path = tmp_path / "settings.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_keymap(path)

    return read


def test_no_default_key_is_a_peg_or_has_two_jobs():
    keys = [key for action in ACTIONS.values() for key in action.keys]
    assert len(set(keys)) == len(keys) and not set(keys) & set(INITIALS)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.upper(),
        CLEAN.replace("Mine", "Café").encode("cp1252"),
        CLEAN.replace('"f2"', "“f2”").replace("ctrl+k", "Ctrl-K"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(load, content):
    keymap, mistakes = load(content)
    assert mistakes == []
    assert keymap.changes() == {"undo": "f3,ctrl+k", "hint": "f2"}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('resing = "f3"', "Did you mean resign?"),
        ('resign = "r"', "type moves"),
        ('resign = "f2"', "already bound to hint"),
        ('resign = "hyper+x"', "not a key"),
        ('new = "home"', "leaves first with no key"),
        ("resign = 3", "in quotes"),
        ("[colors]", "Keys go under [keys]"),
    ],
)
def test_a_mistake_is_named_with_its_line_and_the_rest_holds(load, line, cause):
    keymap, (mistake,) = load(CLEAN + line)
    assert mistake.startswith("settings.toml, line 5: ") and cause in mistake
    assert (keymap.keys["hint"], keymap.keys["resign"]) == (("f2",), ("x",))


def test_broken_syntax_or_size_leaves_the_default_keys(load):
    for content, cause in ((CLEAN + "new = f4\n", "line 5"), ("#" * (SIZE_LIMIT + 1), "64 KB")):
        keymap, (mistake,) = load(content)
        assert cause in mistake and keymap.keys == Keymap().keys


@given(st.binary() | st.text().map(lambda text: f"[keys]\n{text}"))
def test_any_file_gives_keys_and_printable_mistakes(load, content):
    keymap, mistakes = load(content)
    assert keymap.keys.keys() == ACTIONS.keys() and "\x1b" not in "".join(mistakes)
