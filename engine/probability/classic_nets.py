"""Small nets from the literature, with their published probabilities."""

from dataclasses import dataclass
from fractions import Fraction

from engine.probability.conditionals import conditional
from engine.probability.network import BayesNet
from engine.probability.notation import find


@dataclass(frozen=True)
class Classic:
    title: str
    credit: str
    # For each yes/no variable: its parents, and P(yes) for each setting of them, with "yes" first
    # and the last parent changing fastest.
    tables: dict[str, tuple[str, str]]
    evidence: dict[str, str]  # a case worth opening on
    pair: tuple[str, str]  # two variables worth asking about


CLASSICS = {
    "burglary": Classic(
        "Burglar alarm",
        "Pearl's example, with the numbers of Russell and Norvig, Artificial Intelligence: "
        "A Modern Approach",
        {
            "Burglary": ("", ".001"),
            "Earthquake": ("", ".002"),
            "Alarm": ("Burglary Earthquake", ".95 .94 .29 .001"),
            "JohnCalls": ("Alarm", ".9 .05"),
            "MaryCalls": ("Alarm", ".7 .01"),
        },
        {"JohnCalls": "yes", "MaryCalls": "yes"},
        ("Burglary", "Earthquake"),
    ),
    "sprinkler": Classic(
        "Sprinkler",
        "Pearl's example, with the numbers of Murphy's Bayes Net Toolbox",
        {
            "Cloudy": ("", ".5"),
            "Sprinkler": ("Cloudy", ".1 .5"),
            "Rain": ("Cloudy", ".8 .2"),
            "WetGrass": ("Sprinkler Rain", ".99 .9 .9 0"),
        },
        {"WetGrass": "yes", "Sprinkler": "yes"},
        ("Rain", "Sprinkler"),
    ),
    "asia": Classic(
        "Chest clinic (Asia)",
        "Lauritzen and Spiegelhalter, 1988",
        {
            "Asia": ("", ".01"),
            "Smoker": ("", ".5"),
            "Tuberculosis": ("Asia", ".05 .01"),
            "Cancer": ("Smoker", ".1 .01"),
            "Bronchitis": ("Smoker", ".6 .3"),
            "Either": ("Tuberculosis Cancer", "1 1 1 0"),
            "XRay": ("Either", ".98 .05"),
            "Dyspnoea": ("Either Bronchitis", ".9 .7 .8 .1"),
        },
        {"XRay": "yes", "Dyspnoea": "yes"},
        ("Cancer", "Tuberculosis"),
    ),
    "dog": Classic(
        "Is the family out?",
        "Charniak, Bayesian Networks without Tears, 1991",
        {
            "FamilyOut": ("", ".15"),
            "BowelProblem": ("", ".01"),
            "LightOn": ("FamilyOut", ".6 .05"),
            "DogOut": ("FamilyOut BowelProblem", ".99 .9 .97 .3"),
            "HearBark": ("DogOut", ".7 .01"),
        },
        {"LightOn": "yes", "HearBark": "no"},
        ("FamilyOut", "BowelProblem"),
    ),
}


def classic_net(name: str) -> BayesNet:
    """One of `CLASSICS`, in exact fractions."""
    tables = CLASSICS[find(name, CLASSICS, "built-in net")].tables
    states = dict.fromkeys(tables, ("yes", "no"))
    return BayesNet(
        [
            conditional(
                v, parents.split(), states, [[p, 1 - p] for p in map(Fraction, yes.split())]
            )
            for v, (parents, yes) in tables.items()
        ],
        name,
    )
