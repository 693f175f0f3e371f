"""All inputs at once, flattened onto their first two principal components."""

from collections.abc import Callable

from fivetribes.data.exploring import Components, principal_components
from fivetribes.data.exploring.cloud import Cloud, Dimension
from fivetribes.data.table import Table
from fivetribes.translation import tr
from fivetribes.words import joined, percent
from fivetribes_desktop.explore.cloud_explorer import CloudExplorer
from fivetribes_desktop.explore.tips import signed, weights_note
from fivetribes_desktop.text import label, shortened

_TERMS_NAMED = 4
_LONGEST_TERM = 28  # characters
_SLIGHT = 0.005  # a loading that would be written as 0.00


class PcaExplorer(CloudExplorer):
    def __init__(self) -> None:
        super().__init__()
        self.loadings = label(wrap=True)
        self.set_content(self.key, self.plot, self.loadings, main=self.plot)

    def job(self, table: Table) -> Callable[[], tuple[Components, Cloud]]:
        return lambda: _map(table)

    def draw(self, result: tuple[Components, Cloud]) -> None:
        found, cloud = result
        self.loadings.setText(
            tr(
                "Weighs most across: {across}\nWeighs most up: {up}",
                across=_heaviest(found, 0),
                up=_heaviest(found, 1),
            )
        )
        kept = percent(found.shares[:2].sum().round(9))
        self.show_cloud(
            cloud,
            tr("The map keeps {kept} of the standardised inputs’ variance.", kept=kept),
            tr("Its axes come from a random sample of {rows:,} rows.", rows=found.rows) * found.sampled,
            weights_note(cloud.table),
        )


def _map(table: Table) -> tuple[Components, Cloud]:
    found = principal_components(table)
    across, up = (
        Dimension(
            tr(
                "Component {number} ({share} of the variance)",
                number=i + 1,
                share=percent(found.shares[i].round(9)),
            ),
            "number",
            found.scores[i],
        )
        for i in range(2)
    )
    return found, Cloud(table, across, up)


def _heaviest(found: Components, component: int) -> str:
    terms = [
        tr("{term} ({loading})", term=shortened(term, _LONGEST_TERM), loading=signed(loading))
        for term, loading in found.heaviest(component, _TERMS_NAMED)
        if abs(loading) >= _SLIGHT
    ]
    return joined(terms) or tr("no column stands out")
