import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cutline.studies.summaries.estimate import Estimate, draws_for, estimate
from cutline.studies.summaries.outlook import _points_needed, lowest_sufficient


def counted(truth, cases, rng):
    trials = np.full((len(truth), 2, 1), cases)
    return rng.binomial(trials, truth[:, None, None]), trials


@pytest.mark.parametrize("cases", [25, 100, 4000])
def test_noise_does_not_widen_the_interval(cases):
    rng = np.random.default_rng(0)
    truth = rng.beta(30, 20, 4000)
    found = estimate(*counted(truth, cases, rng), interval=True)
    assert [found.lower[0], found.upper[0]] == pytest.approx(
        np.quantile(truth, [0.05, 0.95]), abs=0.01
    )


def test_the_mcse_is_the_scatter_between_repeats_even_for_a_sticky_chain():
    rng = np.random.default_rng(0)
    repeats = [
        estimate(*counted(rng.beta(30, 20, 500).repeat(2), 100, rng), interval=False)
        for _ in range(200)
    ]
    scatter = np.std([each.probability for each in repeats])
    assert np.mean([each.mcse for each in repeats]) == pytest.approx(scatter, rel=0.15)


def test_a_rare_total_has_a_probability_but_no_interval():
    found = estimate(*counted(np.full(1000, 0.5), 2, np.random.default_rng(0)), interval=True)
    assert found.probability == pytest.approx(0.5, abs=0.03)
    assert np.isnan([found.lower, found.upper]).all()


def test_a_spread_that_is_lost_in_noise_gives_no_interval_rather_than_a_point():
    rng = np.random.default_rng(0)
    truth = rng.normal(0.45, 0.012, (100, 1, 200))  # 200 clubs whose intervals are 0.04 wide.
    few, many = (
        estimate(rng.binomial(cases, truth.repeat(2, axis=1)), np.array(cases), interval=True)
        for cases in (50, 5000)
    )
    assert not (few.upper - few.lower < 0.02).any()
    assert many.upper - many.lower == pytest.approx(0.04, abs=0.015)


def test_a_spread_too_small_to_matter_keeps_its_narrow_interval():
    found = estimate(*counted(np.full(2000, 0.998), 1000, np.random.default_rng(0)), interval=True)
    assert 0.997 < found.lower[0] <= found.upper[0] < 0.999


@given(st.integers(100, 10**10))
def test_draws_come_equally_from_four_chains_and_each_has_two_halves(runs):
    draws = draws_for(runs, 4000)
    assert draws % 4 == 0
    assert 4 <= draws <= min(2000, runs // 2)


def test_points_needed_is_where_the_curve_stays_above_the_level():
    curve, points = np.array([0.1, 0.95, 0.85, np.nan, 0.92, np.nan, 0.98]), np.arange(7.0)
    assert [lowest_sufficient(curve, points, level) for level in (0.5, 0.9, 0.99)] == [1, 4, np.inf]


def test_points_needed_has_no_interval_whose_end_lies_among_totals_too_rare_to_tell():
    # A fifth of the draws need 3 points, but only the pooled curve is known there.
    by_draw = np.array([[0, 0.95, 0.95, np.nan]] * 80 + [[0, 0.6, 0.8, np.nan]] * 20)
    pooled = np.array([0, 0.88, 0.92, 0.995])
    safe = Estimate(pooled, by_draw.min(axis=0), by_draw.max(axis=0), 0 * pooled, by_draw)
    rows = _points_needed({}, safe, np.arange(4.0))[0].set_index("level")
    assert rows.loc[0.5, ["points", "lower", "upper"]].tolist() == [1, 1, 1]
    assert rows.at[0.9, "points"] == 2
    assert rows.loc[0.9, ["lower", "upper", "confidence"]].isna().all()
