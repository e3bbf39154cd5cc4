"""Reads results.json. Fields that it does not know are passed over."""

import json
import math
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from .results import Crash, Failure, Finding, Result, Verdict

_Json: TypeAlias = Mapping[str, Any]


@dataclass(frozen=True)
class Reader:
    folder: Path  # absolute, so that a replay works from any other
    replay_start: Sequence[str]  # the words of a replay command before its scene and engine

    def read(self) -> tuple[tuple[Result, ...], tuple[Finding, ...]]:
        record = json.loads((self.folder / "results.json").read_bytes())
        return tuple(map(self._result, record["results"])), tuple(map(self._finding, record["findings"]))

    def _saved(self, file: str | None, engine: str) -> dict[str, Any]:
        if not file:
            return {"scene": None, "replay": None}
        scene = self.folder / file
        return {"scene": scene, "replay": shlex.join([*self.replay_start, str(scene), "--engine", engine])}

    def _failure(self, group: _Json, engine: str) -> Failure:
        measure = group["simplest"]["measure"]
        numbers: dict[str, Any] = {
            key: math.nan if measure[key] is None else measure[key]
            for key in ("expected", "measured", "error", "allowance")
        }
        return Failure(
            trials=group["trials"],
            **{key: measure[key] for key in ("quantity", "unit", "step", "cause")},
            **numbers,
            **self._saved(group["simplest"].get("file"), engine),
        )

    def _result(self, row: _Json) -> Result:
        engine = row["engine"]
        return Result(
            **{key: row[key] for key in ("kind", "name", "engine", "statement", "note")},
            **{key: row[key] for key in ("trials", "failed", "worst", "stale", "lost")},
            verdict=Verdict(row["verdict"]),
            out_of_range=row.get("out_of_range", False),
            errors=row["errors"]["count"],
            reason=row.get("baseline", {}).get("reason", ""),
            failures=tuple(self._failure(group, engine) for group in row["failures"]),
            crashes=tuple(
                Crash(crash["reason"], crash["log"], **self._saved(crash.get("file"), engine))
                for crash in row["crashes"]
            ),
        )

    def _finding(self, row: _Json) -> Finding:
        return Finding(
            **{key: row[key] for key in ("title", "size", "mechanism", "trials")},
            cured_by=tuple(row["cured_by"]),
            results=tuple(row["results"]),
            **self._saved(row["example"], row["engine"]),
        )
