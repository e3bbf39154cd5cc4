"""Newton's rigid-body solvers that run on the CPU, and the options of the adapter."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from newton import solvers

from slipcheck import Option, Scene, Unsupported


@dataclass(frozen=True)
class Solver:
    make: Callable[[Any, Scene], Any]  # from a model
    register: Callable[[Any], None]  # adds its own attributes to a builder
    combine: Mapping[str, str]
    features: Sequence[str] = ()


def iterations(scene: Scene) -> dict[str, int]:
    return {"iterations": scene.options["iterations"]} if scene.options["iterations"] else {}


def xpbd(model: Any, scene: Scene) -> Any:
    return solvers.SolverXPBD(
        model,
        enable_restitution=True,
        rigid_contact_relaxation=scene.options["relaxation"],
        rigid_contact_con_weighting=scene.options["contact_weighting"],
        **iterations(scene),
    )


def vbd(model: Any, scene: Scene) -> Any:
    return solvers.SolverVBD(model, rigid_compliant_alm=True, **iterations(scene))


def semi_implicit(model: Any, _: Scene) -> Any:
    return solvers.SolverSemiImplicit(model, angular_damping=0)


def featherstone(model: Any, _: Scene) -> Any:
    return solvers.SolverFeatherstone(model, angular_damping=0)

def kamino(model: Any, _: Scene) -> Any:
    return solvers.SolverKamino(model)

AVERAGE = {"friction": "average", "restitution": "average"}
SOLVERS = {
    "xpbd": Solver(xpbd, lambda b: None, AVERAGE, ["restitution", "spinning_friction"]),
    "vbd": Solver(vbd, lambda b: None, {"friction": "geometric-mean"}),
    "semi_implicit": Solver(semi_implicit, lambda b: None, AVERAGE),
    "featherstone": Solver(featherstone, lambda b: None, AVERAGE),
    "kamino": Solver(kamino, lambda b: solvers.SolverKamino.register_custom_attributes(b), AVERAGE, ["restitution"]),
}

OPTIONS = {
    "solver": Option("xpbd", choices=list(SOLVERS)),
    "iterations": Option(0, least=0, most=100_000, cures=[20]),  # 0 keeps the solver's own default
    "substeps": Option(1, least=1, most=1000, cures=[8]),
    "gap": Option("scene", choices=["scene", "default"], cures=["default"]),
    "relaxation": Option(0.8, least=0, most=2, cures=[1]),
    "contact_weighting": Option(True, cures=[False]),
    "ke": Option(2500.0, least=0, most=1e12),
    "kd": Option(100.0, least=0, most=1e12),
    "kf": Option(1000.0, least=0, most=1e12),
}
