"""A file's bytes as text, however the file was saved."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress

# UTF-32 comes first: its little-endian mark starts with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_LEGACY = ("iso8859", "cp125", "cp9", "cp8", "gb", "big5", "euc", "shift_jis", "koi8", "mac")
# Files that claim the first of a pair are usually in the second, which extends it.
_WIDER = {"gb2312": "gb18030", "gbk": "gb18030", "euc_kr": "cp949", "shift_jis": "cp932"}
# Most East Asian text decodes under several encodings, so each must show a sign of its script.
_EAST_ASIAN = {
    "euc_kr": r"\A(?=[\0-\x7f\uac00-\ud7a3]*+\Z)(?s:.*?)[\uac00-\ud7a3]{3}",  # Hangul alone.
    "cp932": r"[\u3041-\u30ff]",  # Kana.
    "gb18030": "",
}
_SAMPLE = 4096
_END_OF_FILE = "\x1a"  # As DOS marked it.


def decoded(data: bytes) -> str:
    """The text, with plain line ends and no byte-order marks. Never fails."""
    text = _text(data).replace("\ufeff", "").rstrip(_END_OF_FILE + "\0")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _text(data: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    sample = data.rstrip(b"\0")[:_SAMPLE]
    if sample.count(0) > len(sample) / 4:
        high_first = sample[::2].count(0) > sample[1::2].count(0)
        return data.decode("utf-16-be" if high_first else "utf-16-le", "replace")
    # Text in another encoding is almost never valid UTF-8, so this outranks any label.
    with suppress(UnicodeDecodeError):
        return data.decode()
    return min(_legacy_readings(data.removeprefix(codecs.BOM_UTF8)), key=_unmatched_brackets)


def _legacy_readings(data: bytes) -> Iterator[str]:
    """The likeliest first. A wrong guess garbles a name, but no move."""
    if label := re.search(rb"CA\[([\w -]{1,20})\]", data, re.IGNORECASE):
        with suppress(LookupError, UnicodeDecodeError):
            if (name := codecs.lookup(label[1].decode()).name).startswith(_LEGACY):
                yield data.decode(_WIDER.get(name, name))
    # Western text has an accent here and there; East Asian text has runs of high bytes.
    if re.search(rb"[\x80-\xff]{3}|(?:[\x80-\x9f].){2}", data):
        for encoding, sign in _EAST_ASIAN.items():
            with suppress(UnicodeDecodeError):
                if re.search(sign, text := data.decode(encoding)):
                    yield text
    yield data.decode("cp1252", "replace")
    yield data.decode("gb18030", "replace")


def _unmatched_brackets(text: str) -> int:
    """Half of a two-byte character can look like `]` or `\\`, so a wrong guess shows in SGF."""
    bare = re.sub(r"\\.", "", text)
    return abs(bare.count("[") - bare.count("]"))
