"""Samples a density with nutpie, and accepts only a healthy run."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np
import xarray as xr

from ..data.errors import CutlineError
from .code_cache import importing_pymc
from .density import Density
from .diagnostics import faults
from .fit import Fit
from .strengths import Floats

with importing_pymc():
    import nutpie
    from nutpie.compiled_pyfunc import from_pyfunc

CHAINS = 4
_FAULTS_SHOWN = 4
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


def healthy_run(
    density: Density,
    data: Mapping[str, Any],
    sizes: Sequence[int],
    seed: int,
    as_fit: Callable[[Mapping[str, Floats], xr.Dataset], Fit],
    brief: bool = False,
) -> Fit:
    """An unhealthy run is redone, harder.

    `sizes` are those of the vectors. `as_fit` takes the draws and the sampler's statistics.
    """
    count = len(density.scalars)
    edges = np.cumsum([count, *sizes], dtype=np.int64)
    compiled = _for_nutpie(density.given(data, sizes), count, int(edges[-1]))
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


def _for_nutpie(evaluate: Callable[[Floats], Floats], scalars: int, size: int) -> Any:
    """Each chain has its own copy of `evaluate`, which holds working memory."""

    def log_density(own: Callable[[Floats], Floats], point: Floats) -> tuple[float, Floats]:
        found = own(point)
        return found[0], found[1 : size + 1]

    def expand(own: Callable[[Floats], Floats], point: Floats) -> dict[str, Floats]:
        return {"point": np.concatenate([own(point)[size + 1 :], point[scalars:]])}

    evaluate(np.zeros(size))  # Compiles now, and not inside the sampler's thread.
    return from_pyfunc(
        size,
        lambda: partial(log_density, deepcopy(evaluate)),
        lambda *_: partial(expand, deepcopy(evaluate)),
        [np.dtype(float)],
        [(size,)],
        ["point"],
        make_initial_point_fn=lambda seed: np.random.default_rng(seed).uniform(-0.5, 0.5, size),
    )


def _run(compiled: Any, seed: int, effort: Mapping[str, float]) -> tuple[Floats, xr.Dataset]:
    # Not blocking, since a blocking call answers Ctrl-C with half a trace. Each step takes the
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
