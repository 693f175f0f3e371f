"""Sample data that works offline."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

_UCI = "From the UCI Machine Learning Repository (CC BY 4.0), as bundled with scikit-learn."
_INVENTED = "Invented for Five Tribes."


@dataclass(frozen=True)
class Sample:
    name: str
    title: str
    about: str
    credit: str
    suffix: str = ".csv"
    by: str = ""  # the authors, where `credit` does not name them

    @property
    def path(self) -> Path:
        return Path(__file__).parent / f"{self.name}{self.suffix}"

    def credited(self, translate: Callable[[str], str]) -> str:
        return f"{self.by} {translate(self.credit)}".strip()


SAMPLES = (
    Sample("iris", "Iris flowers", "Tell three species apart by size", _UCI, by="R. A. Fisher, 1936."),
    Sample(
        "weather",
        "Weather",
        "14 days: the textbook tree",
        "J. R. Quinlan, Induction of Decision Trees, 1986.",
    ),
    Sample("loans", "Loans (invented)", "Numbers, categories and gaps", _INVENTED),
    Sample("shopping", "Shopping (invented)", "Baskets: what sells together", _INVENTED),
    Sample("messages", "Messages (invented)", "Text: build a spam filter", _INVENTED),
    Sample("xor", "XOR", "No straight line can separate it", _INVENTED),
    Sample("multiplexer", "Multiplexer", "Two bits pick one of four inputs", _INVENTED),
    Sample("spirals", "Two spirals (invented)", "Needs a network with depth", _INVENTED),
    Sample("moons", "Two moons (invented)", "Only 12 of 600 rows have a label", _INVENTED),
    Sample("customers", "Customers (invented)", "No class: find four kinds of shopper", _INVENTED),
    Sample("shapes", "Shapes (invented)", "Curved clusters among stray rows", _INVENTED),
    Sample("turbine", "Wind turbine (invented)", "A noisy curve with a few outliers", _INVENTED),
    Sample("throws", "Thrown balls (invented)", "Discover a law of physics", _INVENTED),
    Sample(
        "wine", "Wine", "Three cultivars by their chemistry", _UCI, by="S. Aeberhard and M. Forina, 1991."
    ),
    Sample(
        "breast-cancer",
        "Breast cancer",
        "Diagnosis from cell measurements",
        _UCI,
        by="W. Wolberg, O. Mangasarian and N. Street, 1995.",
    ),
    Sample(
        "diabetes",
        "Diabetes",
        "Predict a number: disease progress",
        "B. Efron, T. Hastie, I. Johnstone and R. Tibshirani, 2004, as bundled with scikit-learn.",
    ),
    Sample(
        "digits",
        "Handwritten digits",
        "Ten classes from 8 × 8 pixels",
        _UCI,
        by="E. Alpaydin and C. Kaynak, 1998.",
    ),
    Sample("sentences", "Sentences (invented)", "Sequences: tag each word", _INVENTED, ".conll"),
    Sample("skies", "Daily skies (invented)", "Sequences: tomorrow's weather", _INVENTED),
    Sample("shop-sales", "Shop sales (invented)", "A series: forecast next month", _INVENTED),
    Sample("family", "Family tree (invented)", "Facts: learn ancestor or uncle", _INVENTED, ".pl"),
    Sample("other-family", "Another family (invented)", "Facts: test what was learnt", _INVENTED, ".pl"),
    Sample("streets", "One-way streets (invented)", "Facts: a graph with cycles", _INVENTED, ".pl"),
    Sample("bakery", "Bakery (invented)", "A Bayesian network: why sold out?", _INVENTED, ".bif"),
)


def resolve(file: str) -> str:
    """`sample:iris` names a bundled sample. An unknown one is left to fail as a missing file."""
    return next((str(sample.path) for sample in SAMPLES if file == f"sample:{sample.name}"), file)
