"""A gate as pytest's nodes: one test for each law and case, and one run of the program for all of them."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from .describe import in_brief, in_full
from .gate import Gate
from .program import SlipcheckError, built_in
from .results import Report, Verdict


class ResultTest(pytest.Item):
    def __init__(self, *, gate: "GateTests", kind: str, given: str, **node: Any) -> None:
        """`given` is what selects the law or case on the command line: its name, or a case's file."""
        self.gate, self.kind, self.given, self.result_name = gate, kind, given, Path(given).stem
        super().__init__(name=f"{kind}[{self.result_name}]", **node)

    def runtest(self) -> None:
        report = self.gate.report()
        results = [result for result in report.results if (result.kind, result.name) == (self.kind, self.result_name)]
        if not results:
            pytest.fail(f"the run has no result for {self.given}\n{report}", pytrace=False)
        result = results[0]
        if result.blocks:
            pytest.fail(in_full(result, report), pytrace=False)
        if result.verdict is Verdict.KNOWN:
            pytest.xfail(in_brief(result))
        if result.verdict not in (Verdict.PASS, Verdict.FIXED):
            pytest.skip(in_brief(result))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.gate.name} {self.name}"


class GateTests(pytest.Collector):
    def __init__(self, *, arguments: dict[str, Any], **node: Any) -> None:
        """`arguments` are those of a Gate, with absolute paths."""
        super().__init__(**node)
        self.arguments = arguments
        self._test_count = 0
        self._outcome: Report | SlipcheckError | None = None

    def collect(self) -> Iterator[ResultTest]:
        laws, cases = self.arguments.get("laws", []), self.arguments.get("cases", [])
        if not laws and not cases:
            try:
                laws = built_in("laws", self.arguments.get("program"))
                cases = built_in("cases", self.arguments.get("program"), self.arguments.get("profile"))
            except SlipcheckError as error:
                raise self.CollectError(str(error)) from error
        self._test_count = len(laws) + len(cases)
        for kind, names in (("law", laws), ("case", cases)):
            for given in names:
                yield ResultTest.from_parent(self, gate=self, kind=kind, given=given)

    def _selection(self) -> dict[str, list[str]]:
        """Nothing if no test was deselected: only the whole gate leaves out what is newer than its baseline."""
        tests = [test for test in self.session.items if isinstance(test, ResultTest) and test.gate is self]
        if len(tests) == self._test_count:
            return {}
        return {f"{kind}s": [test.given for test in tests if test.kind == kind] for kind in ("law", "case")}

    def _run(self) -> Report:
        report = Gate(**self.arguments | self._selection()).run()
        if report.passed and report.folder and "out" not in self.arguments:
            shutil.rmtree(report.folder)  # it has only known failures, whose scenes no test names
        return report

    def report(self) -> Report:
        """A run that could not be done fails the first test, and the others skip so as not to repeat its message."""
        if isinstance(self._outcome, SlipcheckError):
            pytest.skip("the gate could not run; see its first test")
        if self._outcome is None:
            try:
                self._outcome = self._run()
            except SlipcheckError as error:
                self._outcome = error
        if isinstance(self._outcome, SlipcheckError):
            hint = "\n--slipcheck-update-baseline writes the baseline" if "baseline" in self.arguments else ""
            pytest.fail(f"{self._outcome}{hint}", pytrace=False)
        return self._outcome

    def teardown(self) -> None:
        """Tests that all pass or skip must not hide a run that did not pass."""
        report = self._outcome
        if isinstance(report, Report) and not report.passed and not any(result.blocks for result in report.results):
            pytest.fail(f"the run as a whole did not pass (exit status {report.status})\n{report}", pytrace=False)
