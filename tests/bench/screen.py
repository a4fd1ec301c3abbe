#!/usr/bin/env python3
"""Times the screen on a pseudo-terminal of 200x50: its first frame, and its answer to a key while a job runs.

    tests/bench/screen.py [PROGRAM]
"""

import os
import pty
import select
import signal
import statistics
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path

PROGRAM = sys.argv[1] if len(sys.argv) > 1 else str(Path(__file__).resolve().parents[2] / "build/scanscope")
VIEWS = {b"1": b"[1 Policies]", b"2": b"[2 Verify]", b"3": b"[3 Compare]", b"5": b"[5 Device]"}
JOBS = {
    "idle": (b"3r", b"Recorded on"),
    "verifying everything": (b"3r:verify\r", b"Verifying"),
    "nvcc asking CUB": (b"3r1 cub\r", b"Esc cancels"),
}


class Screen:
    """Each starts with an empty cache."""

    def __enter__(self) -> "Screen":
        self.home = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.started = time.perf_counter()
        self.pid, self.terminal = pty.fork()
        if self.pid == 0:
            termios.tcsetwinsize(0, (50, 200))
            os.execve(PROGRAM, [PROGRAM], {**os.environ, "TERM": "xterm-256color", "LC_ALL": "C.UTF-8",
                                           "XDG_CONFIG_HOME": self.home.name, "XDG_CACHE_HOME": self.home.name})
        return self

    def __exit__(self, *_: object) -> None:
        os.kill(self.pid, signal.SIGTERM)
        os.close(self.terminal)
        os.waitpid(self.pid, 0)
        self.home.cleanup()

    def milliseconds_until(self, text: bytes, since: float) -> float:
        seen = b""
        while text not in seen:
            if time.perf_counter() - since > 30:
                raise SystemExit(f"never saw {text!r}")
            if select.select([self.terminal], [], [], 1)[0]:
                seen += os.read(self.terminal, 1 << 16)
        return 1000 * (time.perf_counter() - since)

    def press(self, keys: bytes, text: bytes) -> float:
        since = time.perf_counter()
        os.write(self.terminal, keys)
        return self.milliseconds_until(text, since)


def report(name: str, times: list[float]) -> None:
    print(f"{name}: median {statistics.median(times):.1f} ms, longest {max(times):.1f} ms, of {len(times)}")


def first_frame() -> float:
    with Screen() as screen:
        return screen.milliseconds_until(b"quit", screen.started)


def keys_during(job: str) -> list[float]:
    times = []
    with Screen() as screen:
        screen.milliseconds_until(b"regs", screen.started)
        screen.press(*JOBS[job])
        screen.press(b"6", b"[6 Why]")
        for key, title in list(VIEWS.items()) * 50:
            time.sleep(0.02)
            times.append(screen.press(key, title))
    return times


def has_gpu() -> bool:
    devices = subprocess.run([PROGRAM, "devices", "--format", "csv"], capture_output=True, text=True, check=False)
    return any(line.startswith("gpu,") and ",ok," in line for line in devices.stdout.splitlines())


if has_gpu():
    JOBS["the GPU timing kernels"] = (b"3:compare --n 2^28 --threshold 0.01 --budget 5\r", b"Comparing")
report("first frame", [first_frame() for _ in range(20)])
for name in JOBS:
    report(f"a key, {name}", keys_during(name))
