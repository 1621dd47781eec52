"""Defaults that the command line shows in its help, and so needs without importing any library."""

SEED = 2024
RUNS = 4_000_000
FORECAST_RUNS = 1_000_000
COEFFICIENT_RUNS = 200_000
BACKTEST_RUNS = 20_000
