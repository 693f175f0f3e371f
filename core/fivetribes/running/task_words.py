"""Tasks, and what they take, as messages name them."""

from fivetribes.translation import tr, tr_in

KIND_NAMES = {
    "table": tr("a table"),
    "baskets": tr("baskets"),
    "facts": tr("a file of Prolog facts"),
    "network": tr("a Bayesian network"),
    "problem": tr("an optimisation problem"),
    "environment": tr("an environment"),
}
FORM_NAMES = {
    "bits": tr("bits"),
    "reals": tr("real numbers"),
    "permutation": tr("permutations"),
    "tables": tr("a state that is fully seen"),
    "episodes": tr("a state that is partly hidden"),
}
_TITLES = {
    "classification": tr_in("task", "classification"),
    "regression": tr_in("task", "regression"),
    "clustering": tr_in("task", "clustering"),
    "representation": tr_in("task", "representation"),
    "labelling": tr_in("task", "labelling"),
    "forecasting": tr_in("task", "forecasting"),
    "itemsets": tr_in("task", "itemsets"),
    "relational": tr_in("task", "relational"),
    "inference": tr_in("task", "inference"),
    "optimisation": tr_in("task", "optimisation"),
    "reinforcement": tr_in("task", "reinforcement"),
}


def task_title(name: str) -> str:
    """A plugin may name one that this version does not know."""
    return _TITLES.get(name, name)
