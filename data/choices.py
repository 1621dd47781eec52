"""The names that options take, for help and shell completion, which must import no library.

Each stands for a piece of code in a table of a later layer. A test holds the two to each other.
"""

METHODS = ("mle", "bayes", "both")
MODELS = ("elo", "clubs", "form", "dynamic")
SCORES = (
    "dixon-coles",
    "poisson",
    "bivariate-poisson",
    "sarmanov",
    "sarmanov-quadratic",
    "sarmanov-two",
    "sarmanov-nb",
    "sarmanov-nb-alt",
)
RIVALS = (*SCORES, "elo", "clubs")
SCHEDULES = ("official", "pots", "uefa")
SEEDINGS = ("coefficient", "elo")
RATING_SCALES = ("elo", "field")
MARGINS = ("scaled", "sqrt", "log", "none")
SIGNALS = ("goals", "xg", "shots", "odds")
PROVIDERS = ("football-data.org", "football-data.co.uk", "openfootball", "clubelo")
