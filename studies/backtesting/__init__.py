"""The parts of `backtest`: forecasts made day by day, and their scores."""
