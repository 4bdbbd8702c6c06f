#!/usr/bin/python3
"""Times two threads against one, and against two separate processes. It needs an idle machine.

With perf it also finds the share of CPU time outside parallel loops, which bounds what many cores gain.
"""
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from timing import STILLS, arguments, run

# Frames that show a sample to be parallel work.
PARALLEL = ("plumbing/parallel.For", "runtime.gcBgMarkWorker")


def serial_work(folder: str, command: list[str]) -> tuple[float, str]:
    """Returns the serial share of a render, and the functions that have most of it."""
    run(folder, ["perf", "record", "-q", "-g", "-F", "1000", *command])
    stacks = subprocess.run(["perf", "script", "-F", "ip,sym"], cwd=folder, capture_output=True, text=True, check=True).stdout.split("\n\n")
    serial: Counter[str] = Counter()
    for stack in stacks:
        own = [line.split()[1].split("/")[-1] for line in stack.splitlines() if " irradia/" in line]
        if own and not any(frame in stack for frame in PARALLEL):
            serial[own[0].split(".")[0]] += 1
    return serial.total() / len(stacks), ", ".join(f"{name} {count / len(stacks):.1%}" for name, count in serial.most_common(4))


def main() -> None:
    parser = arguments(__doc__, "640x360")
    parser.add_argument("scenes", nargs="*", type=Path, default=STILLS)
    parser.add_argument("--rounds", type=int, default=3, help="the least time counts; 0 for the profile alone")
    args = parser.parse_intermixed_args()
    for scene in args.scenes:
        def render(threads: int, output: str = "a.png") -> list[str]:
            return [args.irradia, "render", str(scene.resolve()), "--size", args.size, "--threads", str(threads), "-o", output]

        with tempfile.TemporaryDirectory() as folder:
            ways = [[render(1)], [render(2)], [render(1), render(1, "b.png")]]
            rounds = [[run(folder, *way).wall for way in ways] for _ in range(args.rounds)]
            if rounds:
                one, two, apart = (min(times[way] for times in rounds) for way in range(len(ways)))
                print(f"{scene.name}: two threads are {one / two:.2f} times as fast as one; two processes reach {2 * one / apart:.2f}")
            if not shutil.which("perf"):
                print(f"{scene.name}: the serial share is skipped, since perf is not installed")
                continue
            share, where = serial_work(folder, render(2))
            gain = 1 / (share + (1 - share) / 64)
            print(f"{scene.name}: {share:.1%} is serial ({where}), so 64 cores gain at most {gain:.0f} times", flush=True)


if __name__ == "__main__":
    main()
