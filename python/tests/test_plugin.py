import json
import re
import subprocess
import tempfile
from pathlib import Path

import pytest

from slipcheck.program import built_in

EXAMPLE = Path(__file__).parents[2] / "examples/python-engine/engine.py"
STRONG = "mutant:friction-2-percent-high"


@pytest.fixture
def declare(pytester):
    def write(arguments, name="test_gate"):
        pytester.makepyfile(**{name: f"import slipcheck\ntest_laws = slipcheck.Gate({arguments})"})

    return write


def judged(folder):
    """The run of the one gate under this --slipcheck-out folder, and the names of its results."""
    (file,) = Path(folder).rglob("results.json")
    record = json.loads(file.read_bytes())
    return record["runs"][0], [result["name"] for result in record["results"]]


def test_unconfigured_it_changes_nothing(pytester, run_pytest, monkeypatch):
    monkeypatch.setenv("SLIPCHECK", "missing")
    pytester.makepyfile("def test_mine(): assert 1 + 1 == 2")
    outputs = [run_pytest("-q", quick=()).outlines, pytester.runpytest("-q", "-rA").outlines]
    assert outputs[0][:-1] == outputs[1][:-1]  # the last line has the time
    assert outputs[0][-1].startswith("1 passed in")


def test_each_law_and_case_is_a_test_of_one_whole_gate(run_pytest):
    result = run_pytest("--slipcheck-engine", "mutant:speed-cap", "--collect-only", "-q")
    names = [f"slipcheck::{kind}[{name}]" for kind in ("law", "case") for name in built_in(f"{kind}s", None)]
    assert result.outlines[: len(names) + 1] == [*names, ""]
    run_pytest("--slipcheck-engine", str(EXAMPLE), "--slipcheck-out", "out", "--slipcheck-trials", "1")
    assert judged("out")[0]["whole_gate"]


def test_only_the_chosen_laws_run(run_pytest):
    result = run_pytest("--slipcheck-engine", "float", "--slipcheck-out", "out", "-k", "law[energy] or ball-hollow")
    result.assert_outcomes(passed=2)
    assert judged("out")[1] == ["energy", "ball-hollow"]


def test_a_node_id_chooses_one_law(declare, run_pytest):
    declare("'float', out='out'")
    run_pytest("test_gate.py::test_laws::law[energy]").assert_outcomes(passed=1)
    assert judged("out")[1] == ["energy"]


def test_a_failure_shows_its_error_and_a_replay_that_outlasts_the_run(declare, run_pytest):
    declare(f"'{STRONG}', laws=['free-flight', 'coulomb-slide']")
    result = run_pytest()
    result.assert_outcomes(passed=1, failed=1)
    measured, expected = re.search(r"over normal force: (\S+) for (\S+)", str(result.stdout)).groups()
    assert float(measured) / float(expected) == pytest.approx(1.02, abs=0.002)
    replay = re.search(r"^replay +(.*)", str(result.stdout), re.MULTILINE)[1]
    assert subprocess.run(replay, shell=True, capture_output=True).returncode == 1


def test_a_known_failure_is_xfail_and_a_worse_one_fails(declare, run_pytest):
    declare("'float:friction=pyramid', laws=['coulomb-slide'], baseline='known.toml'", name="gates/test_gate")
    run_pytest("--slipcheck-update-baseline")
    assert Path("gates/known.toml").is_file()
    result = run_pytest()
    result.assert_outcomes(xfailed=1)
    assert result.ret == 0
    assert not list(Path(tempfile.gettempdir()).iterdir())
    run_pytest("--slipcheck-engine", "float:friction=none").assert_outcomes(failed=1)
    run_pytest("--slipcheck-engine", "float").assert_outcomes(passed=1)
    run_pytest("--slipcheck-engine", "float", "--slipcheck-ratchet").assert_outcomes(failed=1)


def test_what_was_not_judged_is_skipped_and_alone_is_not_green(declare, run_pytest):
    declare(f"{str(EXAMPLE)!r}, laws=['coulomb-slide', 'restitution']")
    both = run_pytest()
    both.assert_outcomes(passed=1, skipped=1)
    both.stdout.fnmatch_lines(["SKIPPED*unsupported: needs the feature restitution"])
    alone = run_pytest("-k", "restitution")
    alone.assert_outcomes(skipped=1, errors=1)
    assert (both.ret, alone.ret) == (0, 1)


def test_a_law_with_too_few_trials_is_not_passed(run_pytest):
    result = run_pytest("--slipcheck-engine", "float", "--slipcheck-trials", "1", "-k", "law[seam]")
    result.assert_outcomes(skipped=1, errors=1)
    result.stdout.fnmatch_lines(["SKIPPED*undecided*"])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("'exec:false', laws=['energy']", "exited with status 1 before its greeting"),
        ("'flaot', laws=['energy']", "did you mean 'float'"),
        ("laws=['energy'], baseline='absent.toml'", "absent.toml"),
        ("program='missing'", "'missing' was not found"),
    ],
)
def test_a_run_that_cannot_be_done_is_red_with_the_cause(declare, run_pytest, arguments, words):
    declare(arguments)
    result = run_pytest()
    assert result.ret != 0
    assert "passed" not in result.parseoutcomes()
    assert words in str(result.stdout)


def test_a_missing_program_is_red_without_a_test_file_too(pytester, run_pytest):
    pytester.makepyfile("def test_mine(): assert 1 + 1 == 2")
    result = run_pytest("--slipcheck-engine", "float", "--slipcheck-program", "missing")
    assert result.ret != 0
    assert "'missing' was not found" in str(result.stdout)


def test_an_option_without_a_gate_is_refused(run_pytest):
    assert run_pytest("--slipcheck-baseline", "known.toml").ret == pytest.ExitCode.USAGE_ERROR


def test_the_command_line_wins_over_the_declaration_and_that_over_the_ini_file(pytester, declare, run_pytest):
    pytester.makeini("[pytest]\nslipcheck_seed = 2\nslipcheck_trials = 21\nslipcheck_jobs = 3\nslipcheck_out = out")
    declare("laws=['energy'], seed=5, trials=22")
    run_pytest("--slipcheck-seed", "7", quick=()).assert_outcomes(passed=1)
    assert [judged("out")[0][key] for key in ("seed", "trials", "jobs")] == [7, 22, 3]


def test_an_ini_file_makes_a_gate_unless_files_are_named(pytester, run_pytest, monkeypatch):
    pytester.makeini("[pytest]\nslipcheck_engine = mine.py")
    pytester.makepyfile(mine=EXAMPLE.read_text(), **{"tests/test_mine": "def test_mine(): assert 1 + 1 == 2"})
    monkeypatch.chdir("tests")
    run_pytest("-k", "test_mine or ball-hollow").assert_outcomes(passed=2)
    run_pytest("test_mine.py").assert_outcomes(passed=1)


def test_two_gates_keep_their_results_apart(declare, run_pytest):
    declare("'float', laws=['coulomb-slide']", name="test_sound")
    declare(f"'{STRONG}', laws=['coulomb-slide'], findings=False", name="test_faulty")
    run_pytest("--slipcheck-out", "out").assert_outcomes(passed=1, failed=1)
    assert [folder.parts[1] for folder in Path("out").rglob("failures")] == ["test_faulty.py"]
