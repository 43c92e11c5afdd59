"""A made-up class, which hands in its Omok bots in all the ways that real ones do."""

import io
import tarfile
from textwrap import dedent, indent
from zipfile import ZIP_DEFLATED, ZipFile

from core.bots.confinement import obstacle
from tests.support.programs import EXAMPLES, FIRST_EMPTY

UNCONFINED_IF_NEED_BE = ("--unconfined",) if obstacle() else ()


def bot(body=FIRST_EMPTY, top=""):
    function = "def get_next_move(board, my_color):\n" + indent(dedent(body).strip(), "    ")
    return f"{dedent(top).strip()}\n{function}\n".lstrip()


def zipped(files, method=ZIP_DEFLATED):
    data = io.BytesIO()
    with ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(files, method="gz", link=None):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=f"w:{method}") as archive:
        for name, text in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(text)
            archive.addfile(info, io.BytesIO(text.encode()))
        if link:
            info = tarfile.TarInfo(link)
            info.type, info.linkname = tarfile.SYMTYPE, "../../model.py"
            archive.addfile(info)
    return data.getvalue()


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if name.endswith("/"):
            (folder / name).mkdir(exist_ok=True)
        else:
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def moodle(number, name=None):
    return f"{name or f'Student {number}'}_{1000 + number}_assignsubmission_file"


def messy_class():
    """As Moodle's zip has it."""
    windows, neighbor = ((EXAMPLES / name).read_text() for name in ("windows.py", "neighbor.py"))
    third_move = """
        mine = [row.count(my_color) for row in board]
        print("I have", sum(mine), "stones")
        return pick(board, 4 - sum(mine))
    """
    pick = "def pick(board, left):\n    return f'1,{12 // left}'\n"
    return {
        f"{moodle(1)}_/bot.py": windows,
        f"{moodle(1)}_/report.pdf": b"%PDF-1.4",
        f"{moodle(2)}/homework.zip": zipped(
            {
                "hw 3/final/omok.py": neighbor,
                "hw 3/old/omok.py": bot("return None"),
                "__MACOSX/hw 3/final/._omok.py": b"\0\5\26\7",
            }
        ),
        f"{moodle(3)}_bot.py": bot(third_move, "from core import pick"),
        f"{moodle(3)}_core.py": pick,
        f"{moodle(4)}_/report.pdf": b"%PDF-1.4",
        f"{moodle(5)}_/": "",
        f"{moodle(6)}_/bot.py": "def get_next_move(board, my_color)\n    return '1,1'\n",
        f"{moodle(7)}_/bot.py": "def getNextMove(board, my_color):\n    return '1,1'\n",
        f"{moodle(8)}_/bot.py": bot("return '0,0'"),
        f"{moodle(9)}_/work.zip": b"Rar!\x1a\x07",
        f"{moodle(10, '=Student 10')}_/bot.py": bot("print('<script>')\nreturn (1, 1)"),
        f"{moodle(11, '학생 11')}_/봇.py": bot(top="# 가장 앞의 빈 칸에 둔다").encode("cp949"),
        f"{moodle(12, 'Student 1')}_/bot.py": bot(top="import pygame_that_is_missing"),
        "index.html": "<html>",
    }
