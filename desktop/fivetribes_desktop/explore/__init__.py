"""The Data page's plots, named by strings so that pyqtgraph loads only when one is first shown."""

from fivetribes.translation import marked

SCATTER = marked("Scatter")
DISTRIBUTIONS = marked("Distributions")
PICTURES = marked("Pictures")

EXPLORERS: dict[str, str] = {
    SCATTER: "fivetribes_desktop.explore.scatter:ScatterExplorer",
    DISTRIBUTIONS: "fivetribes_desktop.explore.distributions:DistributionExplorer",
    marked("Correlations"): "fivetribes_desktop.explore.correlations:CorrelationExplorer",
    marked("PCA map"): "fivetribes_desktop.explore.pca:PcaExplorer",
    marked("Ranking"): "fivetribes_desktop.explore.ranking:RankingExplorer",
}
WITH_PICTURES = EXPLORERS | {PICTURES: "fivetribes_desktop.explore.pictures:PictureExplorer"}
