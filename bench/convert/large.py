#!/usr/bin/python3
"""Converts smooth terrains of growing size between all formats, and prints CPU time and peak memory.

Usage: large.py IRRADIA MILLIONS_OF_TRIANGLES...
"""
import os
import subprocess
import sys
import tempfile
from multiprocessing import Process
from pathlib import Path

import numpy as np

STEPS = ["a.ply a.glb", "a.glb a.obj", "a.obj a.pov", "a.pov b.glb", "a.pov b.pov", "b.glb a.stl", "a.stl b.ply"]


def write_terrain(path: Path, triangles: float) -> None:
    side = int((triangles / 2) ** 0.5) + 2
    x, z = np.mgrid[:side, :side].reshape(2, -1) / side
    corner = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    faces = np.zeros(2 * len(corner), [("count", "u1"), ("corners", "<i4", 3)])
    faces["count"], faces["corners"] = 3, (corner + [0, 1, side, 1, side + 1, side]).reshape(-1, 3)
    normals = np.stack([-np.cos(20 * x) * np.cos(30 * z), np.ones_like(x), 1.5 * np.sin(20 * x) * np.sin(30 * z)])
    vertices = np.stack([x, np.sin(20 * x) * np.cos(30 * z) / 20, z, *normals / np.linalg.norm(normals, axis=0), x, z], 1)
    properties = "".join(f"property float {name}\n" for name in "x y z nx ny nz s t".split())
    header = (f"ply\nformat binary_little_endian 1.0\nelement vertex {side * side}\n{properties}"
              f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n")
    path.write_bytes(header.encode() + vertices.astype("<f4").tobytes() + faces.tobytes())


def main() -> None:
    irradia = Path(sys.argv[1]).resolve()
    for millions in sys.argv[2:]:
        with tempfile.TemporaryDirectory() as folder:
            writer = Process(target=write_terrain, args=(Path(folder) / "a.ply", float(millions) * 1e6))  # our own peak would count as a child's
            writer.start()
            writer.join()
            for source, target in map(str.split, STEPS):
                process = subprocess.Popen([irradia, "convert", source, "-o", target], cwd=folder, stderr=subprocess.DEVNULL)
                _, status, usage = os.wait4(process.pid, 0)
                if status:
                    sys.exit(f"{source} to {target} failed")
                print(f"{millions} million, {source} to {target}: {usage.ru_utime + usage.ru_stime:5.1f} s {usage.ru_maxrss / 1024:5.0f} MB", flush=True)


if __name__ == "__main__":
    main()
