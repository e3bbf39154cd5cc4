"""These tests run the program that SLIPCHECK names, with the package of this checkout on PYTHONPATH."""

import tempfile

import pytest

pytest_plugins = ["pytester"]


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """Each test has a working folder with a space in its name, and leaves nothing in the system's."""
    for name in ("my work", "temporary"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "my work")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))


@pytest.fixture
def run_pytest(pytester, monkeypatch):
    """Runs pytest with the plugin, on a few trials."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")  # an installed copy must not load too

    def run(*arguments, quick=("-o", "slipcheck_trials=20", "-o", "slipcheck_jobs=1")):
        return pytester.runpytest("-p", "slipcheck.plugin", "-rA", *quick, *arguments)

    return run
