"""A run as JSON."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fivetribes.running.run import Run


def report_of(run: "Run") -> dict[str, Any]:
    report = {
        "algorithm": run.plugin.id,
        "parameters": run.parameters,
        "preparation": run.learner.recipe.model_dump(
            mode="json", exclude_defaults=True, serialize_as_any=True
        ),
        "seed": run.seed,
        "seconds": run.seconds,
        "notes": run.notes,
        "scores": run.scores,
        "model": run.summary,
    }
    if evaluation := run.evaluations.get(run.leading):
        report["evaluation"] = evaluation.report(run.classes)
    return report if run.search is None else report | {"trials": [t.report() for t in run.trials]}
