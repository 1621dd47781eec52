"""What a round's name says: "Matchday 3", "Group A", "Finals, Round of 16", "Play-off Game 2"."""

import math
import re
from typing import NamedTuple

from ..names import plain
from .cells import bounded, is_blank

# The first that fits wins: "League phase play-offs" is no part of the table.
_STAGES = {
    "qualifying": r"quali|prelim|^q ?(\d|po)$",
    "last32": r"(round of|last|r) ?32|sechzehntel",
    "last16": r"(round of|last|r) ?16|achtel",
    "quarter-final": r"quarter|viertel|^qf\b",
    "semi-final": r"semi|halbfinal|^sf\b",
    "third-place": r"(third|3rd) place",
    "final": r"\bfinale?\b(?! (round|day|match ?day|week)$)",
    "play-off": r"play ?off",
    "league": r"league|regular|group|gruppe",
}
STAGES = tuple(_STAGES)
_WORD = r"(?:match ?day|match ?week|game ?week|round|week|spieltag|jornada|giornata|journee|md|gw)"
_MATCHDAY = re.compile(
    rf"\b{_WORD} ?(\d{{1,6}})(?: replay)?$|^(\d{{1,6}})(?:st|nd|rd|th)? ?{_WORD}$"
)
_LEG = re.compile(r"\b(?:leg|game|matchday) ([12])\b|\b([12])(?:st|nd) leg")
_GROUP = re.compile(r"\b(?:group|gruppe) ?([a-z]|\d\d?)\b")


class Round(NamedTuple):
    stage: str = ""  # Empty where the name does not say.
    matchday: float = math.nan
    leg: float = math.nan
    group: str = ""


def parse_round(text: str) -> Round:
    if is_blank(text):
        return Round()
    if re.fullmatch(r"[-+\d.,eE]+", text):
        return Round(matchday=bounded(0, 999_999, whole=True)(text))
    name = plain(text[:120])
    stage = next((stage for stage, words in _STAGES.items() if re.search(words, name)), "")
    if stage not in ("", "league"):
        return Round(stage, leg=_number(_LEG.search(name)))
    matchday, group = _MATCHDAY.search(name), _GROUP.search(name)
    if not stage and not matchday:
        raise ValueError(f"is neither a matchday's number nor a stage: {', '.join(STAGES)}.")
    return Round(stage, _number(matchday), group=group[1].upper() if group else "")


def _number(found: re.Match[str] | None) -> float:
    return float(found[1] or found[2]) if found else math.nan
