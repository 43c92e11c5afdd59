"""Terminals that show pictures: they answer questions, and decode kitty's protocol and sixel.

Each has the quirks that its source code shows.
"""

import base64
import io
import math
import re
from typing import NamedTuple

import numpy as np
import pyte
from PIL import Image

_SPECIAL = re.compile(
    r"\x1b_G(?P<kitty>[^\x1b]*)\x1b\\|\x1bP[0-9;]*q(?P<sixel>[^\x1b]*)\x1b\\"
    r"|(?P<other>\x1bP\$qm\x1b\\|\x1b\[(?:c|1[468]t|>q|[<>]\d*u|\?[\d;]+(?:S|\$p)|\?1016[hl]))"
)
_UNFINISHED = re.compile(r"\x1b(?:[_P][^\x1b]*\x1b?|\[[ -?]*)?\Z")
_SIXEL_PASS = re.compile(r"#(\d+)(?:;2;(\d+);(\d+);(\d+))?([^#$-]*)|(-)")
_COLOR_REGISTERS = re.compile(r"\x1b\[\?1;([13]);(\d+)S")


class Quirks(NamedTuple):
    protocol: str
    color_registers: int = 1024
    one_image_a_cell: bool = False
    """A new image wipes each cell that it touches, and so does text. A delete frees the image."""
    text_erases_unnamed_placements: bool = False
    ignores_offsets_and_crops: bool = False
    caches_pixels_by_id: bool = False
    replaces_by_placement_id_alone: bool = False
    keeps_deleted_pixels: bool = False


TERMINALS = {
    "kitty": Quirks("kitty"),
    "Konsole": Quirks("kitty", keeps_deleted_pixels=True),
    "xterm.js beta": Quirks("kitty", one_image_a_cell=True),
    "WezTerm": Quirks("kitty", text_erases_unnamed_placements=True),
    "iTerm2": Quirks("kitty", replaces_by_placement_id_alone=True),
    "Warp": Quirks("kitty", ignores_offsets_and_crops=True, caches_pixels_by_id=True),
    "sixel": Quirks("sixel"),
    "xterm with 16 colors": Quirks("sixel", color_registers=16),
    "xterm.js": Quirks("sixel", one_image_a_cell=True),
    "WezTerm with sixel": Quirks("sixel", one_image_a_cell=True),
}
"""The one called sixel is xterm as it comes."""


def decode_sixel(data, registers=256):
    """An RGBA array, clear where no pixel is set."""
    raster = re.match(r'"1;1;(\d+);(\d+)', data)
    width, height = int(raster[1]), int(raster[2])
    pixels, colors, top = np.zeros((height + 5, width, 4), np.uint8), {}, 0
    for number, red, green, blue, run, next_band in _SIXEL_PASS.findall(data, raster.end()):
        if next_band:
            top += 6
        elif red:
            assert int(number) < registers
            colors[number] = (*(round(int(part) * 2.55) for part in (red, green, blue)), 255)
        if run:
            spelled = re.sub(r"!(\d+)(.)", lambda repeat: repeat[2] * int(repeat[1]), run)
            columns = np.frombuffer(spelled.encode(), np.uint8) - 63
            bits = (columns >> np.arange(6)[:, None]) & 1
            pixels[top : top + 6, : len(columns)][bits == 1] = colors[number]
    assert not pixels[height:].any()
    return pixels[:height]


class _Screen(pyte.Screen):
    """Holds the images that belong to cells, which text erases. A cell's size may be fractional."""

    def __init__(self, size, cell):
        super().__init__(*size)
        self.cell = cell
        self.pixels = np.zeros((*self.corner(*size)[::-1], 4), np.uint8)
        self.owners = np.zeros(self.pixels.shape[:2], np.int64)

    def corner(self, x, y):
        return int(x * self.cell[0]), int(y * self.cell[1])

    def cells_from_cursor(self, columns, lines):
        x, y = self.cursor.x, self.cursor.y
        (left, top), (right, bottom) = self.corner(x, y), self.corner(x + columns, y + lines)
        return slice(top, bottom), slice(left, right)

    def draw(self, text):
        self.pixels[self.cells_from_cursor(len(text), 1)] = 0
        super().draw(text)

    def paint(self, pixels, *, wiping, owner=0):
        (height, width, _), (across, down) = pixels.shape, self.cell
        cells = self.cells_from_cursor(math.ceil(width / across), math.ceil(height / down))
        if wiping:
            self.pixels[cells] = 0
        self.owners[cells] = owner
        under = self.pixels[cells][:height, :width]
        pixels = pixels[: len(under), : under.shape[1]]
        np.copyto(under, pixels, where=pixels[..., 3:] > 0)

    def resize(self, lines, columns):
        super().resize(lines, columns)
        old = Image.fromarray(self.pixels)
        self.pixels = np.array(old.crop((0, 0, *self.corner(columns, lines))))
        self.owners = np.zeros(self.pixels.shape[:2], np.int64)


class Emulator:
    """`name` is one of TERMINALS, or "text" for a terminal that answers and shows no pictures."""

    def __init__(self, name, size, cell=(10, 20), *, pixel_mouse=False):
        self.quirks = quirks = Quirks("text") if name == "text" else TERMINALS[name]
        self.cell = width, height = tuple(int(side + 0.5) for side in cell)
        self.screen = _Screen(size, cell)
        self.color_registers = quirks.color_registers
        self.mouse_in_pixels = False
        self.picture_bytes = 0
        self._stream = pyte.Stream(self.screen)
        self._unread, self._images, self._placements, self._cached = "", {}, {}, {}
        self._sending, self._payload = {}, ""
        self._answers = {
            "\x1b[c": "\x1b[?62;4;22c" if quirks.protocol == "sixel" else "\x1b[?62;22c",
            "\x1b[16t": f"\x1b[6;{height};{width}t",
            "\x1bP$qm\x1b\\": "\x1bP1$r0;48:2::1:2:3m\x1b\\",
            "\x1b[?1016$p": f"\x1b[?1016;{2 if pixel_mouse else 0}$y",
        }

    def feed(self, codes):
        """Returns the terminal's replies."""
        codes, replies, done = self._unread + codes, "", 0
        for found in _SPECIAL.finditer(codes):
            self._stream.feed(codes[done : found.start()])
            done = found.end()
            if found["other"]:
                replies += self._answer(found[0])
            elif found["sixel"] is not None:
                self._sixel(found["sixel"])
            else:
                replies += self._kitty(found["kitty"])
        rest = _UNFINISHED.search(codes, done)
        self._unread = rest[0] if rest else ""
        self._stream.feed(codes[done : len(codes) - len(self._unread)])
        return replies

    def image(self):
        """The pictures alone, clear where the text shows."""
        image = Image.fromarray(self.screen.pixels).copy()
        for _, at, sprite in sorted(self._placements.values(), key=lambda placed: placed[0]):
            image.alpha_composite(sprite, at)
        return image

    def covered(self):
        """The left, top, right and bottom of all that pictures cover, in pixels, or None."""
        return self.image().getbbox()

    def pixels_held(self):
        """What the kitty protocol's images take of the terminal's memory."""
        return sum(image.width * image.height for image in self._images.values())

    def _answer(self, code):
        if code in ("\x1b[?1016h", "\x1b[?1016l"):
            self.mouse_in_pixels = code.endswith("h")
        elif code == "\x1b[18t":
            return f"\x1b[8;{self.screen.lines};{self.screen.columns}t"
        elif code == "\x1b[14t":
            across, down = self.screen.cell
            return f"\x1b[4;{self.screen.lines * down:.0f};{self.screen.columns * across:.0f}t"
        elif (asked := _COLOR_REGISTERS.match(code)) and self.quirks.protocol == "sixel":
            if asked[1] == "3":
                self.color_registers = int(asked[2])
            return f"\x1b[?1;0;{self.color_registers}S"
        return self._answers.get(code, "")

    def _sixel(self, data):
        assert self.quirks.protocol == "sixel"
        self.picture_bytes += len(data)
        pixels = decode_sixel(data, min(256, self.color_registers))
        assert max(pixels.shape) <= 1000, "xterm would cut it off"
        self.screen.paint(pixels, wiping=self.quirks.one_image_a_cell)

    def _kitty(self, command):
        control, _, payload = command.partition(";")
        pairs = (pair.split("=") for pair in control.split(","))
        keys = {name: int(value) if value.isdigit() else value for name, value in pairs}
        if keys.get("a") == "q":
            return "\x1b_Gi=31;OK\x1b\\" if self.quirks.protocol == "kitty" else ""
        assert self.quirks.protocol == "kitty" and keys["q"] == 2 and len(payload) <= 4096
        assert keys.get("i", 0) < 2**31, "Konsole would read it as 0"
        self.picture_bytes += len(command)
        if keys.get("a") == "p":
            self._place(keys)
        elif keys.get("a") == "d":
            self._delete(keys["d"], keys.get("i"), keys.get("p"))
        else:
            self._sending, self._payload = self._sending or keys, self._payload + payload
            if not keys.get("m"):
                self._store(self._sending, base64.b64decode(self._payload))
                self._sending, self._payload = {}, ""
        return ""

    def _store(self, keys, data):
        if keys["f"] == 100:
            image = Image.open(io.BytesIO(data))
        else:
            image = Image.frombytes("RGB", (keys["s"], keys["v"]), data)
        self._delete("I", keys["i"], None)
        self._images[keys["i"]] = image.convert("RGBA")

    def _place(self, keys):
        quirks, screen, number, name = self.quirks, self.screen, keys["i"], keys.get("p", 0)
        if not (image := self._images.get(number)):
            return
        if quirks.ignores_offsets_and_crops:
            keys = {key: keys[key] for key in keys if key not in "XYxywh"}
        if "w" in keys:
            image = image.crop((keys["x"], keys["y"], keys["x"] + keys["w"], keys["y"] + keys["h"]))
        if "c" in keys:
            across, down = screen.cell
            image = image.resize((int(keys["c"] * across + 0.5), int(keys["r"] * down + 0.5)))
        if quirks.caches_pixels_by_id:
            image = self._cached.setdefault((number, image.size), image)
        image = image.crop((-keys.get("X", 0), -keys.get("Y", 0), *image.size))
        if quirks.one_image_a_cell or (quirks.text_erases_unnamed_placements and not name):
            screen.paint(np.asarray(image), wiping=True, owner=number)
            return
        if name and quirks.replaces_by_placement_id_alone:
            self._placements = {
                key: each for key, each in self._placements.items() if key[1] != name
            }
        corner = screen.corner(screen.cursor.x, screen.cursor.y)
        self._placements[number, name] = (keys.get("z", 0), number), corner, image

    def _delete(self, what, number, name):
        everything = what in "aA"
        if self.quirks.one_image_a_cell:
            what, name = what.upper(), None
        for key in list(self._placements):
            if everything or (key[0] == number and name in (None, key[1])):
                del self._placements[key]
        if name is None and (
            self.quirks.one_image_a_cell or self.quirks.text_erases_unnamed_placements
        ):
            owners = self.screen.owners
            self.screen.pixels[owners > 0 if everything else owners == number] = 0
        if what.isupper() and not self.quirks.keeps_deleted_pixels:
            self._images = {} if everything else self._images
            self._images.pop(number, None)


def go_lines(image):
    """The x of each upright line of a Go board's grid, and the y of each level one."""
    pixels = np.asarray(image).astype(int)
    red, blue = pixels[..., 0], pixels[..., 2]
    ink = (red < 150) & (red > blue + 25)

    def middles(counts):
        marked = np.flatnonzero(counts > 0.55 * counts.max())
        runs = np.split(marked, np.flatnonzero(np.diff(marked) > 1) + 1)
        return [int(run.mean()) for run in runs if len(run) <= 3]

    return middles(ink.sum(axis=0)), middles(ink.sum(axis=1))


def stones_on(image, lines):
    """What a person would see, as {"row,col": "black" or "white"}."""
    (across, down), stones = lines, {}
    aside = (across[1] - across[0]) // 5
    for row, y in enumerate(down, 1):
        for col, x in enumerate(across, 1):
            red, _, blue, _ = image.getpixel((x + aside, y + aside // 2))
            if red < 60 and abs(red - blue) < 15:
                stones[f"{row},{col}"] = "black"
            elif blue > 185:
                stones[f"{row},{col}"] = "white"
    return stones
