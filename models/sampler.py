"""Samples a PyMC model with nutpie, and accepts only a healthy run.

`nutpie.compile_pymc_model` takes seconds in every process, because its wrappers cannot be cached.
PyTensor does cache the log density itself, so that is compiled here and handed to nutpie.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import numpy as np
import xarray as xr

from ..data.errors import CutlineError
from .code_cache import importing_pymc
from .diagnostics import faults
from .fit import Fit
from .scores import NUMPY
from .strengths import Floats

with importing_pymc():
    import nutpie
    import pymc as pm
    import pytensor
    import pytensor.tensor as pt
    from nutpie.compiled_pyfunc import from_pyfunc
    from pytensor.compile.mode import get_mode
    from pytensor.graph.replace import graph_replace

CHAINS = 4
_FAULTS_SHOWN = 4
_GENTLE_BELOW = 0.2
_BRIEF = {"tune": 200, "draws": 700, "target_accept": 0.8}
_EFFORTS = (
    {"tune": 400, "draws": 1000, "target_accept": 0.8},
    {"tune": 1000, "draws": 2000, "target_accept": 0.95},
    {"tune": 2000, "draws": 4000, "target_accept": 0.99},
)
_KEPT_STATS = {
    "diverging": "diverging",
    "energy": "energy",
    "logp": "lp",
    "depth": "tree_depth",
    "maxdepth_reached": "reached_max_treedepth",
    "n_steps": "n_steps",
    "step_size": "step_size",
    "mean_tree_accept": "acceptance_rate",
}


def _log_factor(factor: Any) -> Any:
    """The exact logarithm, with a slope that stops growing near zero.

    Where rho meets a match's limit, the true slope is a cliff that throws a trajectory off as a
    divergence. NUTS weighs points by the density's value, so it is exact under any slope.
    """
    held = pytensor.gradient.disconnected_grad
    linear = factor / held(pt.maximum(factor, _GENTLE_BELOW))
    return held(pt.log(factor) - linear) + linear


PYTENSOR = SimpleNamespace(
    **{name: getattr(pt, name) for name in vars(NUMPY) if not name.startswith("log_")},
    log_factorial=lambda goals: 0,  # No parameter bears on it.
    log_factor=_log_factor,
)


@contextmanager
def compiling() -> Iterator[None]:
    """Everything runs through Numba, so PyTensor needs no C compiler.

    Without one it fuses at most 32 operands into a loop, a limit of NumPy's that Numba lacks.
    With fast maths, fresh code rounds differently from the same code read back from the disk
    cache, and one seed would give two sets of draws.
    """
    limit = "pytensor.tensor.rewriting.elemwise.elemwise_max_operands_fct"
    flags = pytensor.config.change_flags(cxx="", numba__fastmath=False)
    with flags, patch(limit, lambda node: 1024, create=True):
        yield


@dataclass(frozen=True)
class Density:
    """A model's log density, of one flat point: its scalars, and then its vectors end to end."""

    evaluate: Callable[..., tuple[Floats, Floats, Floats]]  # Value, gradient and scalars.
    scalars: list[str]
    vectors: list[str]  # They must be unbounded, since a point holds them as they are.
    data: list[str]  # What `evaluate` takes after the point and the vectors' edges in it.


def compile_model(model: "pm.Model") -> Density:
    """Its `pm.Data` can be swapped and its vectors resized, with no further compiling."""
    scalars, vectors = ([rv for rv in model.free_RVs if rv.ndim == ndim] for ndim in (0, 1))
    point, edges = pt.dvector("point"), pt.lvector("edges")
    parts = [point[i] for i in range(len(scalars))]
    parts += [point[edges[i] : edges[i + 1]] for i in range(len(vectors))]
    values = [model.rvs_to_values[rv] for rv in (*scalars, *vectors)]
    log_density = model.logp()
    slopes = pytensor.grad(log_density, values)
    outputs = [
        log_density,
        pt.concatenate([pt.stack(slopes[: len(scalars)]), *slopes[len(scalars) :]]),
        pt.stack(model.replace_rvs_by_values(scalars)),
    ]
    outputs = graph_replace(outputs, dict(zip(values, parts, strict=True)))
    # Shape inference walks sets of objects, so its graph differs from one process to the next.
    # PyTensor's disk cache is keyed by the graph, and a miss costs half a minute.
    mode = get_mode("NUMBA").excluding("ShapeOpt")
    function = pm.pytensorf.compile([point, edges], outputs, mode=mode, on_unused_input="ignore")
    names = ([each.name for each in group] for group in (scalars, vectors, function.get_shared()))
    return Density(function.vm.jit_fn, *names)


def healthy_run(
    density: Density,
    data: Mapping[str, Any],
    sizes: Iterable[int],
    seed: int,
    as_fit: Callable[[Mapping[str, Floats], xr.Dataset], Fit],
    brief: bool = False,
) -> Fit:
    """An unhealthy run is redone, harder.

    `sizes` are those of the vectors. `as_fit` takes the draws and the sampler's statistics.
    """
    count = len(density.scalars)
    edges = np.cumsum([count, *sizes], dtype=np.int64)
    compiled = _for_nutpie(density, edges, [data[name] for name in density.data])
    efforts = (_BRIEF, *_EFFORTS) if brief else _EFFORTS
    for effort in efforts:
        points, stats = _run(compiled, seed, effort)
        scalars, *vectors = np.split(points, edges[:-1], axis=2)
        values = [*np.moveaxis(scalars, 2, 0).copy(), *vectors]
        fit = as_fit(dict(zip(density.scalars + density.vectors, values, strict=True)), stats)
        found = faults(fit.full_summary, stats)
        if not found:
            return fit
    raise CutlineError(
        f"The sampler failed its checks {len(efforts)} times, each with more effort: "
        f"{'; '.join(found[:_FAULTS_SHOWN])}. Narrow the priors with --prior, "
        "or learn from more matches with --fit-on."
    )


def _for_nutpie(density: Density, edges: Any, data: list[Any]) -> Any:
    evaluate, given, size = density.evaluate, (edges, *data), int(edges[-1])

    def log_density(point: Floats) -> tuple[float, Floats]:
        value, gradient, _ = evaluate(point, *given)
        return float(value), gradient

    def expand(point: Floats) -> dict[str, Floats]:
        return {"point": np.concatenate([evaluate(point, *given)[2], point[edges[0] :]])}

    with compiling():
        log_density(np.zeros(size))  # Compiles now, and not inside the sampler's thread.
    return from_pyfunc(
        size,
        lambda: log_density,
        lambda *_: expand,
        [np.dtype(float)],
        [(size,)],
        ["point"],
        make_initial_point_fn=lambda seed: np.random.default_rng(seed).uniform(-0.5, 0.5, size),
    )


def _run(compiled: Any, seed: int, effort: Mapping[str, float]) -> tuple[Floats, xr.Dataset]:
    # Not blocking, since a blocking call answers Ctrl-C with half a trace. The density holds the
    # GIL, so a second core would only contend for it.
    running = nutpie.sample(
        compiled,
        chains=CHAINS,
        cores=1,
        seed=seed,
        blocking=False,
        progress_bar=False,
        save_warmup=False,
        **effort,
    )
    try:
        trace = running.wait()
    except KeyboardInterrupt:
        running.cancel()
        raise
    except RuntimeError as error:
        raise CutlineError(
            "The sampler found no point where the model is possible. Check each --prior."
        ) from error
    stats = xr.Dataset({new: trace["sample_stats"][old] for old, new in _KEPT_STATS.items()})
    return trace["posterior"]["point"].values, stats.assign_attrs(effort)
