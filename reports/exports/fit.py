"""A fit's tables and posterior, as files."""

from ...models.stored import to_netcdf
from ...studies.fit import FitResult
from ...studies.fitting.league_fit import LeagueFit
from .tables import Files, csvs


def fit_files(result: FitResult) -> Files:
    if isinstance(fit := next(iter(result.fits.values())), LeagueFit):
        return csvs(parameters=result.parameters, strengths=fit.history)
    files = csvs(parameters=result.parameters, checks=result.checks, effects=result.effects)
    return files | ({"fit.nc": to_netcdf(result.posterior)} if "bayes" in result.fits else {})
