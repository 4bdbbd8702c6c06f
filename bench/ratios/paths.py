#!/usr/bin/python3
"""Times `--method path` beside Cycles at equal error, on the stills.

Error is taken against the cache's picture, whose own is small beside the noise of so few paths. The time
for a given error goes as CPU seconds times error squared.
"""
import tempfile
from pathlib import Path

import numpy
from numpy.typing import NDArray

from timing import STILLS, arguments, need, run

Picture = NDArray[numpy.float32]
LUMINANCE = numpy.array([0.2126, 0.7152, 0.0722])


def read_pfm(path: Path) -> Picture:
    _, size, _, pixels = path.read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    return numpy.frombuffer(pixels, "<f4").reshape(height, width, 3)


def error(picture: Picture, smooth: Picture) -> float:
    level = (smooth @ LUMINANCE)[..., None] + 0.01
    return float(numpy.sqrt(numpy.mean(((picture - smooth) / level) ** 2)))


def main() -> None:
    parser = arguments(__doc__, "384x216")
    parser.add_argument("--spp", default="32")
    parser.add_argument("scenes", nargs="*", type=Path, default=STILLS)
    args = parser.parse_intermixed_args()
    need("blender", "Paths beside Cycles")
    print(f"{'scene':12} {'error':>7} {'CPU s':>7} {'Cycles':>7} {'CPU s':>7} {'mean over its':>14} {'speed at equal error':>21}")
    for scene in (path.resolve() for path in args.scenes):
        with tempfile.TemporaryDirectory() as folder:
            work, render = Path(folder), [args.irradia, "render", str(scene), "--size", args.size]
            run(folder, [*render, "-o", "smooth.pfm"])
            seconds = run(folder, [*render, "--method", "path", "--spp", args.spp, "-o", "paths.pfm"]).cpu
            run(folder, [args.irradia, "convert", str(scene), "--size", args.size, "-o", "scene.glb"])
            script = str(Path(__file__).resolve().with_name("cycles.py"))
            run(folder, ["blender", "--background", "--python-exit-code", "1", "--python", script, "--", args.size, args.spp])
            smooth, ours = read_pfm(work / "smooth.pfm"), read_pfm(work / "paths.pfm")
            with numpy.load(work / "cycles.npz") as cycles:
                theirs, their_seconds = cycles["picture"], float(cycles["seconds"])
        our_error, their_error = error(ours, smooth), error(theirs, smooth)
        speed = their_seconds * their_error**2 / (seconds * our_error**2)
        print(f"{scene.name:12} {our_error:7.1%} {seconds:7.2f} {their_error:7.1%} {their_seconds:7.2f}",
              f"{numpy.mean(ours) / numpy.mean(theirs):14.3f} {speed:21.2f}", flush=True)


if __name__ == "__main__":
    main()
