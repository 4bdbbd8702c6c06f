#!/usr/bin/python3
"""Times irradia against POV-Ray on POV-Ray's sample scenes, and names the five worst.

Both get the same switches and one thread; times are CPU seconds of the whole process. POV-Ray's
times are kept in a file, and it renders only the scenes that are missing there. Scenes with
radiosity are given to irradia at draft quality.
"""
import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

BENCHMARK = "advanced/benchmark/benchmark.pov"  # POV-Ray's own, which is timed besides the listed scenes


def cpu_seconds(command: list[str], scene: Path, size: str) -> float:
    width, height = size.split("x")
    switches = [f"+I{scene.name}", "+Otimed.png", f"+W{width}", f"+H{height}", "+A0.3", "-D", "+FN", "+WT1"]
    with tempfile.TemporaryDirectory() as folder:
        work = shutil.copytree(scene.parent, Path(folder) / "scene", symlinks=True)  # scenes may write files
        null = subprocess.DEVNULL
        process = subprocess.Popen(command + switches, cwd=work, stdin=null, stdout=null, stderr=null)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed on {scene}")
    return usage.ru_utime + usage.ru_stime


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("irradia", type=lambda path: str(Path(path).resolve()), help="the built program")
    parser.add_argument("prefixes", nargs="*", help="only scenes whose path starts so")
    parser.add_argument("--list", type=Path, default=Path(__file__).with_name("scenes.txt"), help="a scene's path on each line")
    parser.add_argument("--times", type=Path, required=True, help="where POV-Ray's times are kept")
    parser.add_argument("--root", type=Path, default=Path("/usr/share/doc/povray/examples"))
    parser.add_argument("--size", default="640x480")
    args = parser.parse_intermixed_args()

    args.times.touch()
    kept = {(name, size): float(seconds) for name, size, seconds in map(str.split, args.times.read_text().splitlines())}
    names = [line.split()[0] for line in args.list.read_text().splitlines()] + [BENCHMARK]
    ratios: dict[str, float] = {}
    for name in (name for name in names if name.startswith(tuple(args.prefixes) or "")):
        scene = args.root / name
        theirs = kept.get((name, args.size))
        if theirs is None:
            theirs = cpu_seconds(["povray"], scene, args.size)
            with args.times.open("a") as times:
                print(name, args.size, f"{theirs:.3f}", sep="\t", file=times)
        draft = ["--quality", "draft"] if b"radiosity" in scene.read_bytes() else []
        ours = cpu_seconds([args.irradia, "povray", *draft], scene, args.size)
        ratios[name] = ours / theirs
        print(f"{name}\t{ours:.2f} s\t{theirs:.2f} s\t{ratios[name]:.2f}", flush=True)

    mean = statistics.geometric_mean(ratios.values())
    print(f"irradia takes {mean:.2f} of POV-Ray's time, by geometric mean over {len(ratios)} scenes. The worst:")
    for name in sorted(ratios, key=ratios.__getitem__, reverse=True)[:5]:
        print(f"  {name} {ratios[name]:.2f}")
    return int(mean > 1 or max(ratios.values()) > 3)


if __name__ == "__main__":
    sys.exit(main())
