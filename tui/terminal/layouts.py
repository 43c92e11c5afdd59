"""Which key a character was typed with, where it isn't a Latin one."""

from core.model.text import folded

_QWERTY = "qwertyuiopasdfghjklzxcvbnm"
_LAYOUTS = (
    "йцукенгшщзфывапролдячсмить",  # Russian
    "ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡ",  # Korean
    "qςερτυθιοπασδφγηξκλζχψωβνμ",  # Greek
)
_LATIN = {char: key for layout in _LAYOUTS for char, key in zip(layout, _QWERTY, strict=True)}


def latin_key(char: str) -> str:
    """`Q`, `ｑ`, `й` and `ㅂ` are all the q key. A character on no known key stands for itself."""
    key = _LATIN.get(char.lower()) or folded(char)
    return key if len(key) == 1 else char
