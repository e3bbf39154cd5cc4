"""The pytest plugin. It does nothing unless a test file declares a Gate, or an option names an engine or profile."""

from pathlib import Path
from typing import Any

import pytest

from .collection import GateTests
from .gate import Gate

# Each is the option --slipcheck-KEY and the ini key slipcheck_KEY.
_SETTINGS: dict[str, tuple[type, str]] = {
    "engine": (str, "the engine to judge: a SPEC, or an adapter's .py file"),
    "profile": (str, "a profile's file or name"),
    "baseline": (str, "a file of known failures, which become xfail"),
    "trials": (int, "trials for each law"),
    "seed": (int, "the same seed gives the same trials"),
    "jobs": (int, "how many copies of the engine run at once"),
    "timeout": (float, "seconds that an engine may take over a scene"),
    "out": (str, "the folder for reports and saved scenes, with a subfolder for each gate"),
    "program": (str, "the slipcheck program; by default $SLIPCHECK, or else the one on PATH"),
}
_SWITCHES = {
    "update_baseline": "make the baseline accept this run",
    "ratchet": "also fail what is clearly better than its baseline",
}

_declared = pytest.StashKey[bool]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("slipcheck")
    for key, (kind, about) in _SETTINGS.items():
        group.addoption(f"--slipcheck-{key}", type=kind, metavar=key.upper(), help=about)
        parser.addini(f"slipcheck_{key}", about)
    for key, about in _SWITCHES.items():
        group.addoption(f"--slipcheck-{key.replace('_', '-')}", action="store_true", default=None, help=about)


def _from_ini(config: pytest.Config) -> dict[str, Any]:
    """The values stay text, which the program checks."""
    texts: dict[str, Any] = {key: config.getini(f"slipcheck_{key}") or None for key in _SETTINGS}
    return Gate(**texts).resolved(config.inipath.parent if config.inipath else config.rootpath)


def _from_command_line(config: pytest.Config) -> dict[str, Any]:
    values = {key: config.getoption(f"slipcheck_{key}") for key in (*_SETTINGS, *_SWITCHES)}
    return Gate(**values).resolved(config.invocation_params.dir)


def _gate_tests(parent: pytest.Collector, name: str, declared: dict[str, Any], **node: str) -> GateTests:
    ini, command_line = _from_ini(parent.config), _from_command_line(parent.config)
    tests = GateTests.from_parent(parent, name=name, arguments=ini | declared | command_line, **node)
    if "out" in command_line or ("out" in ini and "out" not in declared):
        # The gates share this folder, and a run removes the scenes that the last one saved.
        tests.arguments["out"] = tests.arguments["out"].joinpath(*tests.nodeid.split("::"))
    return tests


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: object) -> GateTests | None:
    # isinstance would ask for __class__, and so wake any lazy proxy among a test file's variables.
    if type(obj) is not Gate:
        return None
    collector.config.stash[_declared] = True
    return _gate_tests(collector, name, obj.resolved(collector.path.parent))


def _names_only_folders(config: pytest.Config) -> bool:
    """Someone who runs one test file does not ask for the ini file's gate."""
    return all(Path(config.invocation_params.dir, argument).is_dir() for argument in config.getoption("file_or_dir"))


@pytest.hookimpl(tryfirst=True)  # before -k and --deselect choose among the tests
def pytest_collection_modifyitems(session: pytest.Session, config: pytest.Config, items: list[pytest.Item]) -> None:
    """Adds the gate that the options describe, unless a test file has declared one for them to apply to."""
    if config.stash.get(_declared, False):
        return
    command_line = _from_command_line(config)
    asked = (_from_ini(config) if command_line or _names_only_folders(config) else {}) | command_line
    if "engine" in asked or "profile" in asked:
        items.extend(session.genitems(_gate_tests(session, "slipcheck", {}, nodeid="slipcheck")))
    elif command_line:
        raise pytest.UsageError("the --slipcheck options need an engine, a profile, or a slipcheck.Gate in a test file")
