#!/usr/bin/python3
"""Times a million placed copies of a mesh beside POV-Ray, which smooths edges with +A0.3."""
import shutil
import tempfile
from pathlib import Path

from timing import arguments, need, run


def main() -> None:
    parser = arguments(__doc__, "640x360")
    parser.add_argument("--copies", type=int, default=1_000_000)
    args = parser.parse_args()
    width, height = args.size.split("x")
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(Path(__file__).with_name("copies.pov"), folder)
        ours = run(folder, [args.irradia, "render", "copies.pov", "--size", args.size, "--declare", f"Copies={args.copies}"])
        print(f"{args.copies} copies: irradia takes {ours.cpu:.1f} CPU s and {ours.peak:.0f} MB", flush=True)
        need("povray", "Copies beside POV-Ray")
        theirs = run(folder, ["povray", "+Icopies.pov", f"+W{width}", f"+H{height}", "+A0.3", "-D", f"Declare=Copies={args.copies}"])
    print(f"That is {ours.cpu / theirs.cpu:.2f} of POV-Ray's {theirs.cpu:.1f} s,",
          f"and {ours.peak / theirs.peak:.2f} of its {theirs.peak:.0f} MB")


if __name__ == "__main__":
    main()
