"""Finds the slipcheck program and runs it."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, TypeAlias

PathLike: TypeAlias = str | os.PathLike[str]

_VARIABLE = "SLIPCHECK"
_BAD_USAGE = 2
_JUDGED = (0, 1, 3)  # the exit statuses that are verdicts


class SlipcheckError(Exception):
    """The program could not be found, or ended without results."""


class UsageError(SlipcheckError):
    """The program refused an argument or an input file, with exit status 2."""


def find_program(program: PathLike | None) -> str:
    """The absolute path of `program`, or else of $SLIPCHECK, or else of `slipcheck` on PATH."""
    wanted = program or os.environ.get(_VARIABLE) or "slipcheck"
    found = shutil.which(wanted)
    if found is None:
        raise SlipcheckError(
            f"the program '{os.fspath(wanted)}' was not found. The Python package does not contain it: build it "
            f"with scripts/run in slipcheck's checkout, then put it on PATH or set {_VARIABLE} to its path"
        )
    return str(Path(found).absolute())


def run(command: Sequence[str]) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace", check=False
    )
    if done.returncode == _BAD_USAGE:
        raise UsageError(done.stderr.strip())
    if done.returncode not in _JUDGED:
        raise SlipcheckError(f"{shlex.join(command)} ended with status {done.returncode}\n{done.stderr}")
    return done


def built_in(kind: Literal["laws", "cases"], program: PathLike | None, profile: str | None = None) -> list[str]:
    """The names of the program's laws or cases, with those that the profile adds."""
    command = [find_program(program), "list", kind, *([f"--profile={profile}"] if profile else [])]
    return [line.split()[0] for line in run(command).stdout.splitlines()]
