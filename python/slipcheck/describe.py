"""A result in words, for a test's failure or skip."""

from collections.abc import Iterator

from .results import Report, Result


def _lines(result: Result, report: Report) -> Iterator[tuple[str, str | None]]:
    yield result.kind, result.statement
    yield "engine", result.engine
    yield "note", result.note
    yield "lost", result.lost
    yield "stale", "it is better than its baseline; update that to keep the gain" if result.stale else None
    if result.failed:
        yield (
            "trials",
            f"{result.failed} of {result.trials} failed; the worst is {result.worst:.3g} times its allowance",
        )
    for failure in result.failures:
        unit = f" {failure.unit}".rstrip()
        yield "measured", f"{failure.quantity}: {failure.measured:.6g}{unit} for {failure.expected:.6g}{unit}"
        yield "error", f"{failure.error:.3g}{unit} at step {failure.step}; allowed {failure.allowance:.3g}{unit}"
        yield "cause", failure.cause
        yield "replay", failure.replay
    for crash in result.crashes:
        yield "error", crash.reason
        yield from (("log", line) for line in crash.log.splitlines())
        yield "replay", crash.replay
    for finding in report.findings:
        if result.name in finding.results:
            yield "finding", finding.title
            yield "cure", ",".join(finding.cured_by)
    yield "report", str(report.folder / "index.html") if report.folder else None


def in_full(result: Result, report: Report) -> str:
    """What was off, by how much, and the command that shows it again."""
    lines = [f"{label:<10}{text}" for label, text in _lines(result, report) if text]
    return "\n".join([f"{result.name}: {result.verdict}", *lines])


def in_brief(result: Result) -> str:
    """Why a result that does not block the run is no pass either."""
    if result.out_of_range:
        return result.note
    return ": ".join(filter(None, [result.verdict, result.reason or result.note]))
