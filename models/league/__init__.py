"""Models for domestic leagues, which need no ratings: each is a filter that reads results in order.

constants   what a user may override, and the fitted values
calendar    a day for every fixture, and how tired each side is
evidence    one season's results as arrays
lineage     which season follows which, and where new clubs came from
need        how badly each club needs points
form        the ratings that chase xG
dynamic     the state-space model
track       what either leaves behind after a season
walk        runs either through many seasons
chances     from goal rates to outcomes, and back from odds
prospects   today's strengths, as draws for the simulator
"""
