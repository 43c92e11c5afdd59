"""A terminal that shows pictures: it answers questions, and decodes kitty's protocol and sixel."""

import base64
import io
import re

import numpy as np
import pyte
from PIL import Image

_SPECIAL = re.compile(
    r"\x1b_G(?P<kitty>[^\x1b]*)\x1b\\|\x1bP[0-9;]*q(?P<sixel>[^\x1b]*)\x1b\\"
    r"|(?P<other>\x1bP\$qm\x1b\\|\x1b\[(?:c|16t|>q|[<>]\d*u|\?[\d;]+(?:S|\$p)|\?1016[hl]))"
)
_UNFINISHED = re.compile(r"\x1b(?:[_P][^\x1b]*\x1b?|\[[ -?]*)?\Z")
_SIXEL_PASS = re.compile(r"#(\d+)(?:;2;(\d+);(\d+);(\d+))?([^#$-]*)|(-)")


def decode_sixel(data):
    """An RGBA array, clear where no pixel is set."""
    raster = re.match(r'"1;1;(\d+);(\d+)', data)
    width, height = int(raster[1]), int(raster[2])
    pixels, colors, top = np.zeros((height + 5, width, 4), np.uint8), {}, 0
    for number, red, green, blue, run, next_band in _SIXEL_PASS.findall(data, raster.end()):
        if next_band:
            top += 6
        elif red:
            assert int(number) < 256
            colors[number] = (*(round(int(part) * 2.55) for part in (red, green, blue)), 255)
        if run:
            spelled = re.sub(r"!(\d+)(.)", lambda repeat: repeat[2] * int(repeat[1]), run)
            columns = np.frombuffer(spelled.encode(), np.uint8) - 63
            bits = (columns >> np.arange(6)[:, None]) & 1
            pixels[top : top + 6, : len(columns)][bits == 1] = colors[number]
    assert not pixels[height:].any()
    return pixels[:height]


class _Screen(pyte.Screen):
    """Text erases the sixel pixels of the cells that it is written to."""

    def __init__(self, size, cell):
        super().__init__(*size)
        self.cell = cell
        self.pixels = np.zeros((size[1] * cell[1], size[0] * cell[0], 4), np.uint8)

    def draw(self, text):
        (across, down), x, y = self.cell, self.cursor.x, self.cursor.y
        self.pixels[y * down : (y + 1) * down, x * across : (x + len(text)) * across] = 0
        super().draw(text)

    def resize(self, lines, columns):
        super().resize(lines, columns)
        old = Image.fromarray(self.pixels)
        self.pixels = np.array(old.crop((0, 0, columns * self.cell[0], lines * self.cell[1])))


class Emulator:
    """`speaks` is "kitty", "sixel", or "text" for a terminal that answers and has neither."""

    def __init__(self, speaks, size, cell=(10, 20), *, pixel_mouse=False):
        self.speaks, self.cell = speaks, cell
        self.screen = _Screen(size, cell)
        self.mouse_in_pixels = False
        self.picture_bytes = 0
        self._stream = pyte.Stream(self.screen)
        self._unread, self._images, self._placements = "", {}, {}
        self._sending, self._payload = {}, ""
        self._answers = {
            "\x1b[c": "\x1b[?62;4;22c" if speaks == "sixel" else "\x1b[?62;22c",
            "\x1b[16t": f"\x1b[6;{cell[1]};{cell[0]}t",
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
                replies += self._answers.get(found[0], "")
                if found[0].startswith("\x1b[?1016") and found[0][-1] in "hl":
                    self.mouse_in_pixels = found[0].endswith("h")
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

    def _corner(self):
        return self.screen.cursor.x * self.cell[0], self.screen.cursor.y * self.cell[1]

    def _sixel(self, data):
        assert self.speaks == "sixel"
        self.picture_bytes += len(data)
        pixels, (x, y) = decode_sixel(data), self._corner()
        assert max(pixels.shape) <= 1000, "xterm would cut it off"
        under = self.screen.pixels[y : y + len(pixels), x : x + pixels.shape[1]]
        pixels = pixels[: len(under), : under.shape[1]]
        np.copyto(under, pixels, where=pixels[..., 3:] > 0)

    def _kitty(self, command):
        control, _, payload = command.partition(";")
        keys = dict(pair.split("=") for pair in control.split(","))
        if keys.get("a") == "q":
            return "\x1b_Gi=31;OK\x1b\\" if self.speaks == "kitty" else ""
        assert self.speaks == "kitty" and keys["q"] == "2" and len(payload) <= 4096
        self.picture_bytes += len(command)
        if keys.get("a") == "p":
            self._place({name: int(value) for name, value in keys.items() if name != "a"})
        elif keys.get("a") == "d":
            self._delete(keys["d"], int(keys.get("i", 0)), int(keys.get("p", 0)))
        else:
            self._sending, self._payload = self._sending or keys, self._payload + payload
            if keys["m"] == "0":
                png = Image.open(io.BytesIO(base64.b64decode(self._payload)))
                self._delete("I", int(self._sending["i"]), 0)
                self._images[int(self._sending["i"])] = png.convert("RGBA")
                self._sending, self._payload = {}, ""
        return ""

    def _place(self, keys):
        image, (x, y) = self._images[keys["i"]], self._corner()
        if "w" in keys:
            image = image.crop((keys["x"], keys["y"], keys["x"] + keys["w"], keys["y"] + keys["h"]))
        across, down = keys.get("X", 0), keys.get("Y", 0)
        assert across < self.cell[0] and down < self.cell[1]
        layer = keys.get("z", 0), keys["i"]
        self._placements[keys["i"], keys.get("p", 0)] = layer, (x + across, y + down), image

    def _delete(self, what, image, placement):
        for key in list(self._placements):
            if what in "aA" or (key[0] == image and placement in (0, key[1])):
                del self._placements[key]
        if what == "A":
            self._images.clear()
        elif what == "I":
            self._images.pop(image, None)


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
