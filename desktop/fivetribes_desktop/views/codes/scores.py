"""The reconstruction error beside that of PCA and of the column means."""

import numpy as np

from fivetribes.running.judging.representation import way_of
from fivetribes.translation import tr, tr_in
from fivetribes.words import short_number
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.codes.base import is_scaled
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.table import ArrayTable, TableColumn, figures

_KEYS = ("rmse", "pca_rmse", "baseline_rmse")


class RebuildingScores(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table, self.caption = ArrayTable(), Caption()
        self.table.setAccessibleName(tr("Reconstruction errors"))
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 3)  # all three fit
        self.set_content(stacked(self.table, self.caption))

    def draw(self, frame: Frame) -> None:
        run, scores = frame.run, dict(frame.run.scores)
        if not scores:
            ended = tr("This run ended before it was scored. Press Run to start again.")
            return self.say(ended if frame.ended else tr("Scores appear once the model is learnt."))
        self.say("")
        names = (tr("This model"), tr("PCA, same code size"), tr("Column means"))
        columns = [TableColumn(tr("Rebuilt by"), names.__getitem__, stretch=True)]
        for key, found in scores.items():
            title = {"train": tr("Training"), "cv": tr_in("scores", "Folds"), "test": tr("Test file")}[key]
            title = tr("Unseen") if key != "train" and len(scores) == 2 else title
            help = tr("The rows that it learnt from.") if key == "train" else way_of(run, key)
            columns.append(figures(title, np.array([found[name] for name in _KEYS]), short_number, help))
        self.table.show_records(columns, np.arange(len(names)))
        self.caption.write(
            tr("RMSE of the scaled columns.") if is_scaled(run) else tr("RMSE in the table's own units.")
        )
