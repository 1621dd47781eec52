"""The league models in words, the same in the terminal and on the page."""

from ...studies.fitting.league_fit import LeagueFit
from .. import words


def fitted_on(fit: LeagueFit) -> str:
    """The seasons, the matches and the signals, and any constants that the user replaced."""
    counts, model = fit.counts, fit.model
    fitted = [each.campaign.season for each in fit.used if len(each.rho)]
    seasons = words.listed(season.name for season in fitted)
    signals = {"xg": "the xG of", "odds": "the odds of"}
    further = [f"{name} {counts[signal]:,}" for signal, name in signals.items() if counts[signal]]
    replaced = [f"{name} = {value:g}" for name, value in model.fixed.items()]
    return (
        f"Fitted on {words.counted(counts['goals'], 'match', 'matches')} of {seasons}"
        + (f", with {words.listed(further)}." if further else ", by goals alone.")
        + (f" Constants replaced: {', '.join(replaced)}." if replaced else "")
    )
