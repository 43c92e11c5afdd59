"""Reading time against file size. Four times the bytes should take about four times as long."""

import time

from tests.support.saved import read

SMALL = 50_000
GAME = '"8,8", "8,9", "7,7", "9,9", "6,8", "7,9", "6,9", "6,10"'
# A file is its start, and then its filler over and over.
FILES = {
    "JSON lines": ("", f'{{"game": "omok", "moves": [{GAME}]}}\n'),
    "renju in SGF": ("", "(;RU[renju];B[hh];W[ih];B[gg];W[ii];B[hf];W[ig];B[if];W[jf])\n"),
    "psq": ("", "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,8,0\n7,7,0\nA\nB\n-1\n"),
    "pos": ("", "h8i8g9i7h10i9i10j10\n"),
    "JSON lines, all cut short": ("", '{"game": "omok", "moves": ["8,\n'),
    "JSON, endless nesting": ("{", '"a":{'),
    "JSON, endless quotes": ("{", '"\\'),
    "SGF, endless nesting": ("", "(;"),
    "SGF, endless comment": ("(;C[", "\\]["),
    "SGF, endless moves": ("(;", "B[aa];"),
    "SGF, all cut short": ("", "(;GM[4];B[hh"),
    "psq, endless blanks": ("Piskvorky 15x15\n1", " "),
    "psq, endless digits": ("Piskvorky 15x15\nx,", "1"),
    "psq, endless moves": ("Piskvorky 15x15\n", "1,1,0\n"),
    "pos, one line": ("", "h8"),
    "blank lines": ("x", " \n"),
    "brackets": ("", "[ "),
}


def seconds(start, filler, size):
    data = (start + filler * (size // len(filler))).encode()
    began = time.process_time()
    read(data)
    return time.process_time() - began


if __name__ == "__main__":
    print(f"{'file':28}{'s/MB':>8}{'4x the bytes':>14}")
    for name, (start, filler) in FILES.items():
        small, large = (min(seconds(start, filler, SMALL * n) for _ in range(2)) for n in (1, 4))
        print(f"{name:28}{large * 1e6 / (4 * SMALL):8.2f}{large / small:13.1f}x")
