"""Runs `slipcheck check`."""

import os
import shlex
import shutil
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias, TypedDict, Unpack

from .program import PathLike, SlipcheckError, find_program, run
from .reader import Reader
from .results import Report

Engine: TypeAlias = PathLike | Sequence[PathLike] | None
"""A SPEC, the path of an adapter, or its command as a list. A `.py` file is run by this Python.

None leaves the choice to the profile, and without one there means `float`.
"""


class Settings(TypedDict, total=False):
    """The options of `slipcheck check`. One that is left out, or None, keeps the program's default."""

    laws: Sequence[str] | None  # with neither laws nor cases, every law and built-in case runs
    cases: Sequence[PathLike] | None  # case files, or the names of built-in cases
    profile: PathLike | None  # a file, or the name of a built-in profile
    baseline: PathLike | None
    update_baseline: bool
    ratchet: bool
    trials: int | None
    seed: int | None
    jobs: int | None
    timeout: float | None  # s, for each scene
    iteration_tolerance: float | None
    findings: bool | None
    out: PathLike | None  # by default a temporary folder, which is kept only if scenes were saved in it
    program: PathLike | None  # by default $SLIPCHECK, or else `slipcheck` on PATH


_VALUES = ("baseline", "trials", "seed", "jobs", "timeout", "iteration_tolerance")
_SWITCHES = ("update_baseline", "ratchet", "findings")


def _file_or_name(given: PathLike, folder: Path) -> str:
    """A bare word is the name of something built in, and all else is a path."""
    is_name = isinstance(given, str) and given == Path(given).stem
    return os.fspath(given if is_name else folder / given)


def _listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, str | os.PathLike) else list(given)


def _spec(engine: PathLike | Sequence[PathLike], folder: Path) -> str:
    if isinstance(engine, str) and (":" in engine or not ("/" in engine or engine.endswith(".py"))):
        return engine
    first, *others = _listed(engine)
    python = [sys.executable] if Path(first).suffix == ".py" else []
    is_on_path = isinstance(first, str) and "/" not in first and not python
    return "exec:" + shlex.join([*python, first if is_on_path else str(folder / first), *map(str, others)])


def _flag(key: str) -> str:
    return "--" + key.replace("_", "-")


def _written_at(file: Path) -> int | None:
    return file.stat().st_mtime_ns if file.is_file() else None


def _run_into(command: Sequence[str], reader: Reader) -> Report:
    record = reader.folder / "results.json"
    earlier = _written_at(record)
    done = run([*command, "--no-studies", f"--out={reader.folder}"])
    if _written_at(record) == earlier:
        raise SlipcheckError(f"{shlex.join(command)} wrote no results\n{done.stderr}")
    return Report(done.returncode, reader.folder, *reader.read(), done.stderr + done.stdout)


class Gate:
    """A check that has yet to run. As a variable of a pytest file, it makes a test of each law and case."""

    def __init__(self, engine: Engine = None, **settings: Unpack[Settings]) -> None:
        if unknown := settings.keys() - Settings.__optional_keys__:
            raise TypeError(f"unknown setting '{min(unknown)}'; expected one of: {', '.join(Settings.__annotations__)}")
        self.arguments: dict[str, Any] = {
            key: value for key, value in {"engine": engine, **settings}.items() if value is not None
        }

    def resolved(self, folder: Path) -> dict[str, Any]:
        """The arguments, with the engine as a SPEC and every path taken from `folder`, which is absolute."""
        resolve: dict[str, Any] = {
            "engine": lambda engine: _spec(engine, folder),
            "laws": _listed,
            "cases": lambda cases: [_file_or_name(case, folder) for case in _listed(cases)],
            "profile": lambda profile: _file_or_name(profile, folder),
            "program": lambda program: _file_or_name(program, folder),
            "baseline": folder.joinpath,
            "out": folder.joinpath,
        }
        return {key: resolve[key](value) if key in resolve else value for key, value in self.arguments.items()}

    def run(self) -> Report:
        given = self.resolved(Path.cwd())
        start = [find_program(given.get("program")), "check"]
        start += ["--profile", given["profile"]] if "profile" in given else []
        command = [*start, *given.get("cases", []), *(f"--law={law}" for law in given.get("laws", []))]
        command += [f"{_flag(key)}={given[key]}" for key in ("engine", *_VALUES) if key in given]
        command += [_flag(key) for key in _SWITCHES if given.get(key)]
        command += ["--no-findings"] if given.get("findings") is False else []
        if "out" in given:
            return _run_into(command, Reader(given["out"], start))
        with ExitStack() as cleanup:
            folder = Path(tempfile.mkdtemp(prefix="slipcheck-")).absolute()
            cleanup.callback(shutil.rmtree, folder)
            report = _run_into(command, Reader(folder, start))
            if not any(folder.glob("failures/*")):
                return replace(report, folder=None)
            cleanup.pop_all()  # the replay commands need the scenes
            return report


def check(engine: Engine = None, **settings: Unpack[Settings]) -> Report:
    """Judges an engine. A violation is a result; only a run that could not be done raises SlipcheckError."""
    return Gate(engine, **settings).run()
