import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import slipcheck
from slipcheck import Verdict

EXAMPLE = Path(__file__).parents[2] / "examples/python-engine/engine.py"
STRONG = "mutant:friction-2-percent-high"
QUICK = {"trials": 20, "jobs": 1}


def write_program(text):
    program = Path("program")
    program.write_text(f"#!/bin/sh\n{text}\n")
    program.chmod(0o755)
    return program


def test_a_pass_is_true_and_leaves_no_folder():
    report = slipcheck.check("float", laws=["energy"], cases=["bouncing-sphere"], **QUICK)
    assert report
    assert [(each.kind, each.name, each.verdict, each.trials) for each in report.results] == [
        ("law", "energy", Verdict.PASS, 20),
        ("case", "bouncing-sphere", Verdict.PASS, 1),
    ]
    assert (report.status, report.folder, report.findings, report["energy"].replay) == (0, None, (), None)
    assert not [*Path().iterdir(), *Path(tempfile.gettempdir()).iterdir()]


@pytest.mark.parametrize("out", [None, "my results"])
def test_a_failure_has_its_size_its_cause_and_replays_that_work_from_anywhere(out):
    report = slipcheck.check(STRONG, laws="coulomb-slide", out=out, **QUICK)
    result, finding = report["coulomb-slide"], report.findings[0]
    assert not report
    assert (report.status, result.verdict) == (1, Verdict.FAIL)
    assert result.failures[0].measured / result.failures[0].expected == pytest.approx(1.02, abs=0.002)
    assert (finding.mechanism, finding.results) == ("friction-scale", ("coulomb-slide",))
    assert (report.folder / "index.html").is_file()
    for replay in (result.replay, finding.replay):
        assert subprocess.run(replay, shell=True, cwd="..", capture_output=True).returncode == 1


def test_a_baseline_makes_a_failure_known_and_its_ratchet_keeps_a_gain():
    settings = {"laws": ["coulomb-slide"], "baseline": "known.toml", **QUICK}
    slipcheck.check("float:friction=pyramid", update_baseline=True, **settings)
    known = slipcheck.check("float:friction=pyramid", **settings)
    assert (known.passed, known["coulomb-slide"].verdict) == (True, Verdict.KNOWN)
    assert "square-friction-limit" in known["coulomb-slide"].reason
    fixed = slipcheck.check("float", ratchet=True, **settings)["coulomb-slide"]
    assert (fixed.verdict, fixed.stale, fixed.blocks) == (Verdict.FIXED, True, True)


def test_each_setting_reaches_the_program():
    settings = {"seed": 0, "trials": 7, "jobs": 1, "iteration_tolerance": 0.002, "timeout": 50, "findings": False}
    report = slipcheck.check(STRONG, laws=["coulomb-slide"], out="out", **settings)
    run = json.loads(Path("out/results.json").read_bytes())["runs"][0]
    assert [run[key] for key in ("seed", "trials", "jobs", "iteration_tolerance")] == [0, 7, 1, 0.002]
    assert "--timeout=50" in run["command_line"]
    assert (report.passed, report.findings) == (False, ())


@pytest.mark.parametrize("engine", ["it's mine.py", Path("it's mine.py"), [sys.executable, "it's mine.py"]])
def test_an_adapter_is_named_by_its_path_or_its_command(engine):
    Path("it's mine.py").write_bytes(EXAMPLE.read_bytes())
    assert slipcheck.check(engine, cases=["ball-slides-then-rolls"], jobs=1).passed


def test_an_adapter_may_be_any_program_with_arguments():
    write_program(f'exec "{sys.executable}" "{EXAMPLE}" "$@"')
    assert slipcheck.check("./program", cases=["ball-slides-then-rolls"], jobs=1)
    assert "unknown option 'a b'" in slipcheck.check(["./program", "a b=c"], cases=["ball-slides-then-rolls"]).text


def test_an_adapter_that_raises_is_an_error_with_its_traceback():
    Path("broken.py").write_text("import slipcheck\nslipcheck.serve(lambda scene: 1 / 0, 'broken')\n")
    report = slipcheck.check("broken.py", cases=["ball-stays-put"], jobs=1)
    (crash,) = report["ball-stays-put"].crashes
    assert (report.status, report["ball-stays-put"].verdict) == (3, Verdict.ERROR)
    assert "ZeroDivisionError" in crash.reason
    assert crash.scene.is_file()


def test_a_non_finite_state_is_a_violation():
    frames = "[scene.bodies] + [[[float('nan')] * 13] * len(scene.bodies)] * scene.world.steps"
    Path("wild.py").write_text(f"import slipcheck\nslipcheck.serve(lambda scene: {frames}, 'wild')\n")
    report = slipcheck.check("wild.py", cases=["ball-stays-put"], jobs=1, findings=False)
    assert (report.status, report["ball-stays-put"].verdict) == (1, Verdict.FAIL)


def test_bad_usage_raises_with_the_cause():
    with pytest.raises(slipcheck.UsageError, match="did you mean 'energy'"):
        slipcheck.check("float", laws=["enrgy"])
    with pytest.raises(TypeError, match="unknown setting 'law'"):
        slipcheck.check("float", law="energy")


def test_the_program_comes_from_the_argument_then_the_variable_then_path(monkeypatch):
    program = Path(os.environ["SLIPCHECK"])
    monkeypatch.setenv("PATH", str(program.parent))
    monkeypatch.setenv("SLIPCHECK", "missing")
    assert slipcheck.check(cases=["ball-stays-put"], program=program)
    with pytest.raises(slipcheck.SlipcheckError, match=r"'missing' was not found.*set SLIPCHECK"):
        slipcheck.check(cases=["ball-stays-put"])
    monkeypatch.delenv("SLIPCHECK")
    assert slipcheck.check(cases=["ball-stays-put"])


@pytest.mark.parametrize(("ending", "words"), [("exit 0", "wrote no results"), ("kill -9 $$", "status -9")])
def test_an_earlier_run_never_stands_in_for_one_without_results(ending, words):
    assert slipcheck.check(cases=["ball-stays-put"], out="out")
    with pytest.raises(slipcheck.SlipcheckError, match=words):
        slipcheck.check(out="out", program=write_program(ending))


def test_the_fields_of_a_later_release_are_passed_over():
    later = write_program(""""$SLIPCHECK" "$@"; sed -i 's/"name":/"later": [1], &/' later/results.json""")
    report = slipcheck.check(cases=["ball-stays-put"], out="later", program=later)
    assert '"later": [1]' in Path("later/results.json").read_text()
    assert report.results == slipcheck.check(cases=["ball-stays-put"]).results
