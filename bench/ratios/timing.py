"""What the scripts of this folder share."""
import argparse
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

STILLS = sorted((Path(__file__).resolve().parent.parent / "stills" / "scenes").glob("*.pov"))


@dataclass
class Usage:
    cpu: float  # seconds, user and system
    wall: float  # seconds
    peak: float  # megabytes


def arguments(description: str, size: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("irradia", type=lambda path: str(Path(path).resolve()), help="the built program")
    parser.add_argument("--size", default=size)
    return parser


def need(program: str, purpose: str) -> None:
    """Ends the script, without failing, if a peer is not installed."""
    if not shutil.which(program):
        print(f"{purpose}: skipped, since {program} is not installed")
        sys.exit(0)


def run(folder: str, *commands: list[str]) -> Usage:
    """Runs commands side by side in a folder."""
    start, null = time.monotonic(), subprocess.DEVNULL
    processes = [subprocess.Popen(command, cwd=folder, stdin=null, stdout=null, stderr=null) for command in commands]
    used = Usage(0, 0, 0)
    for process, command in zip(processes, commands):
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"failed: {' '.join(command)}")
        used = Usage(used.cpu + usage.ru_utime + usage.ru_stime, time.monotonic() - start, max(used.peak, usage.ru_maxrss * 1024 / 1e6))
    return used
