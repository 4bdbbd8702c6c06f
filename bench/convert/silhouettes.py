#!/usr/bin/python3
"""Converts scenes to glTF, renders both, and compares their silhouettes and depth.

Usage: silhouettes.py IRRADIA FOLDER SCENE...    (the models and pictures stay in FOLDER)
"""
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

WIDTH, HEIGHT = 320, 240
DEPTH_TOLERANCE = 0.01  # relative
LEAST_AGREEMENT = 0.99  # of the pixels that either picture covers
MOST_SECONDS = 30


def cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def run(folder: Path, *command: str | Path) -> None:
    subprocess.run([*command, "--quiet"], cwd=folder, check=True, capture_output=True)


def depth(irradia: Path, scene: Path, picture: Path) -> NDArray[np.float32]:
    run(scene.parent, irradia, "render", scene, "-o", picture, "--pass=depth", f"--size={WIDTH}x{HEIGHT}", "--bounces=0", "--antialias=false")
    return np.frombuffer(picture.read_bytes()[-12 * WIDTH * HEIGHT:], "<f4")[::3]


def neighbours(picture: NDArray[np.float32]) -> NDArray[np.float32]:
    padded = np.pad(picture.reshape(HEIGHT, WIDTH), 1, "edge")
    return np.array([padded[y:y + HEIGHT, x:x + WIDTH].ravel() for y in range(3) for x in range(3)])


def passes(irradia: Path, folder: Path, scene: Path) -> tuple[bool, bool]:
    """Tells whether the depths agree pixel by pixel, and whether they do if an edge may move by one pixel."""
    model, start = folder / f"{scene.stem}.glb", cpu_seconds()
    try:
        run(scene.parent, irradia, "convert", scene, "-o", model)
        seconds = cpu_seconds() - start
        want, got = depth(irradia, scene, model.with_suffix(".want.pfm")), depth(irradia, model, model.with_suffix(".got.pfm"))
    except subprocess.CalledProcessError as error:
        print(f"{scene.name:18} {error.stderr.decode()[:300]}")
        return False, False
    covered = max(np.count_nonzero((want > 0) | (got > 0)), 1)
    silhouette = 1 - np.count_nonzero((want > 0) != (got > 0)) / covered
    agreement = 1 - np.count_nonzero(np.abs(got - want) > DEPTH_TOLERANCE * want) / covered
    nearby = 1 - np.count_nonzero((np.abs(got - neighbours(want)) > DEPTH_TOLERANCE * neighbours(want)).all(0)) / covered
    print(f"{scene.name:18} {seconds:5.1f} s {model.stat().st_size / 1e6:6.1f} MB  silhouette {silhouette:7.2%}  depth {agreement:7.2%}",
          f" within a pixel {nearby:7.2%}", flush=True)
    return agreement >= LEAST_AGREEMENT and seconds < MOST_SECONDS, nearby >= LEAST_AGREEMENT and seconds < MOST_SECONDS


def main() -> None:
    irradia, folder, *scenes = (Path(argument).resolve() for argument in sys.argv[1:])
    folder.mkdir(parents=True, exist_ok=True)
    exactly, nearly = np.sum([passes(irradia, folder, scene) for scene in scenes], axis=0)
    print(f"of {len(scenes)} scenes, {exactly} pass pixel by pixel and {nearly} within a pixel")


main()
