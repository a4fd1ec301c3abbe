#!/usr/bin/env python3
"""Makes the manual's pictures and the README's recording, by driving the real screen through tmux.

    pip install pillow pyte
    docs/images/render.py [--cccl OLD NEW] [--light] [--size 200x50] [--output DIR] [NAME...]

It needs the DejaVu fonts and no GPU: every time that it shows is one that was recorded on an H100. A screen that
only a GPU can show is kept here as NAME.ansi, from `tmux capture-pane -p -e` at 120 columns.
"""

import argparse
import os
import shlex
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import pyte
from PIL import Image, ImageDraw, ImageFont

ROOT = Path(__file__).resolve().parents[2]
CELL = (9, 18)
DARK = {"default": "d4d4d4", "ground": "1b1d21", "faint": "80858d", "red": "f26d6d", "green": "7cc66b",
        "brown": "e5c05b", "magenta": "cf8ae6", "cyan": "56c2d6"}
LIGHT = {"default": "24292f", "ground": "ffffff", "faint": "767c84", "red": "cc0000", "green": "4e9a06",
         "brown": "c4a000", "magenta": "75507b", "cyan": "06989a"}


@dataclass(frozen=True)
class Step:
    keys: str  # as tmux send-keys takes them
    awaited: str
    seconds: float = 0  # that the recording stays on it


READY = Step("", " regs, ")
RECORDED = Step("3 r Space 2^28 Enter", "Recorded on")
SCENES: dict[str, list[Step]] = {
    "policies": [READY, RECORDED, Step("1", " regs, ")],
    "picker": [READY, Step("Space i 1", "i128")],
    "verify": [READY, Step("2 r j j l l l", "This kernel's cases")],
    "compare": [READY, RECORDED, Step("r", "between 2^21")],
    "tune": [READY, Step("4", " 1 look"), Step("Left", " 2 look"), Step("Down Enter 4 Enter", " 3 look"),
             Step("", " regs, ")],
    "why": [READY, Step("Space rle Enter Space i8 Enter Space 2^28 Enter 6", "Recorded on")],
    "saved": [READY, Step("O profiles/results/h100-signoff Space profiles/results/h200-signoff Enter", "Summary")],
    "trees": [Step("", "differs from cub")],
    "demo": [Step("j k", " regs, ", 2.5), Step("Space", "Choose anything", 0.9), Step("i", "i_", 0.4),
             Step("8", "i8_", 0.7), Step("Enter", " regs, ", 1.5),
             Step(": 'verify --primitive scan --type i8 --op sum'", "sum_", 1.5), Step("Enter", "cases, with", 1),
             Step("", "Finished", 2), Step("3 r", "Recorded on", 3), Step("r", "between 2^21", 3),
             Step("Space rle Enter Space 2^28 Enter 6", "of a copy", 4)],
}


class Screen:
    def __init__(self, program: str, flags: list[str], size: tuple[int, int], home: str) -> None:
        self.size = size
        self.socket = f"{home}/tmux"
        command = ["env", f"XDG_CONFIG_HOME={home}", "TERM=xterm-256color", "SCANSCOPE_DRIVER=absent", program, *flags]
        self.tmux("new-session", "-d", "-x", str(size[0]), "-y", str(size[1]), shlex.join(command))

    def tmux(self, *arguments: str) -> str:
        return subprocess.run(["tmux", "-u", "-f", "/dev/null", "-S", self.socket, *arguments], check=True, text=True,
                              stdout=subprocess.PIPE, cwd=ROOT, env={**os.environ, "LC_ALL": "C.UTF-8"}).stdout

    def take(self, step: Step) -> str:
        if step.keys:
            self.tmux("send-keys", *shlex.split(step.keys))
        deadline = time.monotonic() + 120
        while step.awaited not in self.tmux("capture-pane", "-p"):
            if time.monotonic() > deadline:
                raise SystemExit(f"never saw {step.awaited!r} in\n{self.tmux('capture-pane', '-p')}")
            time.sleep(0.1)
        time.sleep(0.3)
        return self.tmux("capture-pane", "-p", "-e")


def draw_mark(pen: ImageDraw.ImageDraw, x: int, y: int, mark: str, colour: str) -> bool:
    """Braille and blocks are drawn, as a terminal does, so that they fill their cells."""
    code = ord(mark)
    if 0x2800 <= code <= 0x28FF:
        for bit, (across, down) in enumerate([(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]):
            if code >> bit & 1:
                left, top = x + 1 + 4.5 * across, y + 1 + 4.5 * down
                pen.rectangle((left, top, left + 1.5, top + 1.5), fill=colour)
    elif 0x2581 <= code <= 0x2587:
        pen.rectangle((x, y + CELL[1] * (0x2588 - code) // 8, x + CELL[0] - 1, y + CELL[1] - 1), fill=colour)
    elif 0x2588 <= code <= 0x258F:
        pen.rectangle((x, y + 1, x + max(CELL[0] * (0x2590 - code) // 8 - 1, 0), y + CELL[1] - 1), fill=colour)
    else:
        return False
    return True


def picture(capture: str, size: tuple[int, int], palette: dict[str, str]) -> Image.Image:
    grid = pyte.Screen(*size)
    faint_as_italic = capture.replace("[2m", "[3m").replace("[0;2m", "[0;3m")  # pyte keeps no faintness
    pyte.Stream(grid).feed(faint_as_italic.rstrip("\n").replace("\n", "\r\n"))
    fonts = [ImageFont.truetype(name, 15) for name in ("DejaVuSansMono.ttf", "DejaVuSansMono-Bold.ttf")]
    image = Image.new("RGB", (CELL[0] * (size[0] + 2), CELL[1] * (size[1] + 1)), "#" + palette["ground"])
    pen = ImageDraw.Draw(image)
    for row in range(size[1]):
        for column, cell in grid.buffer[row].items():
            x, y = CELL[0] * (column + 1), CELL[1] * row + CELL[1] // 2
            colour = "#" + palette.get("faint" if cell.italics else cell.fg, cell.fg)
            if cell.reverse:
                pen.rectangle((x, y, x + CELL[0] - 1, y + CELL[1] - 1), fill=colour)
                colour = "#" + palette["ground"]
            if cell.data.strip() and not draw_mark(pen, x, y, cell.data[0], colour):
                pen.text((x, y), cell.data, fill=colour, font=fonts[cell.bold])
    return image.quantize(128, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", help=f"of {', '.join(SCENES)}; by default all")
    parser.add_argument("--cccl", nargs=2, metavar=("OLD", "NEW"), help="two CCCL trees, which the trees picture needs")
    parser.add_argument("--light", action="store_true")
    parser.add_argument("--size", default="120x35")
    parser.add_argument("--output", type=Path, default=ROOT / "docs/images")
    parser.add_argument("--program", default=str(ROOT / "build/scanscope"))
    asked = parser.parse_args()
    width, height = map(int, asked.size.split("x"))
    captured = {path.stem: path.read_text() for path in Path(__file__).parent.glob("*.ansi")}
    for name in asked.names or [*captured, *(name for name in SCENES if name != "trees" or asked.cccl)]:
        if name in captured:
            frame = picture(captured[name], (120, captured[name].count("\n")), LIGHT if asked.light else DARK)
            frame.save(asked.output / f"{name}.png", optimize=True)
            continue
        if name not in SCENES or (name == "trees" and not asked.cccl):
            parser.error(f"{name} is no scene, or needs --cccl")
        flags = ["--ref-cccl", asked.cccl[0], "--cccl", asked.cccl[1]] if name == "trees" else []
        with tempfile.TemporaryDirectory() as home:
            screen = Screen(asked.program, flags, (width, height), home)
            try:
                captures = [screen.take(step) for step in SCENES[name]]
            finally:
                screen.tmux("kill-server")
        frames = [picture(capture, screen.size, LIGHT if asked.light else DARK) for capture in captures]
        if name == "demo":
            frames[0].save(asked.output / "demo.gif", save_all=True, append_images=frames[1:], loop=0,
                           duration=[int(1000 * step.seconds) for step in SCENES[name]])
        else:
            frames[-1].save(asked.output / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
