"""Looking at a table before any model: what tells about the target, what moves together, how rows lie."""

from fivetribes.data.exploring.components import Components, principal_components
from fivetribes.data.exploring.correlation import Correlations, correlations
from fivetribes.data.exploring.findings import overview
from fivetribes.data.exploring.ranks import Ranking, ranking

__all__ = [
    "Components",
    "Correlations",
    "Ranking",
    "correlations",
    "overview",
    "principal_components",
    "ranking",
]
