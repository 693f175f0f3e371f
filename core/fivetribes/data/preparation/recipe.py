"""How a run prepares its data. The form, `--prepare` and `prepare=` all come from these fields."""

from typing import Literal

from fivetribes.contract.algorithm import Field, Parameters
from fivetribes.contract.held import Held
from fivetribes.contract.plugin import Plugin
from fivetribes.errors import InputError
from fivetribes.translation import tr


class Coder(Held):
    """An algorithm whose codes take the place of the inputs."""

    @classmethod
    def admit(cls, plugin: Plugin) -> None:
        if "representation" not in plugin.tasks:
            raise ValueError(tr("{title} learns no codes", title=plugin.title))

    def __hash__(self) -> int:
        return hash(self.id)  # its parameters may hold lists


class Recipe(Parameters):
    impute: Literal["auto", "mean", "median"] = Field(
        "auto",
        title="Gaps",
        description="Categories are filled with their commonest value. Automatic leaves gaps to algorithms "
        "that handle them, and otherwise uses the mean.",
        labels={"auto": "Automatic", "mean": "Fill with the mean", "median": "Fill with the median"},
    )
    select: int | None = Field(
        None,
        title="Inputs to keep",
        description="Keep only this many inputs: those that tell most about the target.",
        if_none="All",
        ge=1,
    )
    balance: Literal["none", "weigh", "undersample"] = Field(
        "none",
        title="Rare classes",
        description="Make every class count equally in training. Scores still come from unchanged rows. "
        "An algorithm that takes no weights gets repeated rows instead.",
        labels={
            "none": "Leave as they are",
            "weigh": "Give them more weight",
            "undersample": "Thin the others",
        },
    )
    codes: Coder | None = Field(
        None,
        title="Learnt codes",
        description="Replace the inputs with the short codes that this algorithm learns for the rows. "
        "It learns afresh from the training rows of each fold.",
        if_none="None: use the inputs",
    )
    discretise: Literal["none", "frequency", "width", "mdl"] = Field(
        "none",
        title="Numbers",
        description="Cut each number into ranges, which are then categories.",
        labels={
            "none": "Leave as numbers",
            "frequency": "Ranges with equal rows",
            "width": "Ranges of equal width",
            "mdl": "Ranges that split classes",
        },
    )
    bins: int = Field(
        5,
        title="Ranges",
        description="How many ranges each number is cut into.",
        shown_when={"discretise": ["frequency", "width"]},
        ge=2,
        le=1000,
    )
    scale: Literal["auto", "standard", "range", "none"] = Field(
        "auto",
        title="Scaling",
        description="Automatic standardises for algorithms that use distances or gradients.",
        labels={"auto": "Automatic", "standard": "Mean 0, spread 1", "range": "From 0 to 1", "none": "None"},
        advanced=True,
    )
    encode: Literal["auto", "indicators", "frequency"] = Field(
        "auto",
        title="Categories",
        description="Automatic makes 0/1 columns for algorithms that cannot take categories as they are.",
        labels={
            "auto": "Automatic",
            "indicators": "A 0/1 column per value",
            "frequency": "How common the value is",
        },
        advanced=True,
    )
    max_indicators: int = Field(
        50,
        title="Most 0/1 columns per category",
        description="The commonest values get one each. One more column then says how common each value is.",
        shown_when={"encode": ["auto", "indicators"]},
        advanced=True,
        ge=1,
    )
    max_words: int | None = Field(
        None,
        title="Most words per text",
        description="A text input becomes counts of its commonest words. Automatic is all of them for an "
        "algorithm that reads text, and otherwise 500, or fewer above 50,000 rows.",
        search=[50, 100, 200, 500, 1000, 2000],
        advanced=True,
        ge=1,
    )
    column_order: Literal["name", "file"] = Field(
        "name",
        title="Order of the inputs",
        description="Order settles ties between inputs. By name, moving a column changes nothing. As in the "
        "file, trees settle ties as Weka and R do.",
        labels={"name": "By name", "file": "As in the file"},
        advanced=True,
    )

    def around_codes(self) -> tuple["Recipe", "Recipe"]:
        """The steps that come before the codes are learnt, and those that are then applied to the codes."""
        earlier = ("impute", "select", "encode", "max_indicators", "max_words")
        before = Recipe(**{name: getattr(self, name) for name in earlier})
        return before, self.model_copy(update={"codes": None, "select": None})

    def require_whole_pictures(self, inputs: int) -> None:
        """Refuse the steps after which the pixels no longer lie on their grid."""
        for name, asked in (
            ("select", self.select is not None and self.select < inputs),
            ("codes", self.codes is not None),
            ("discretise", self.discretise != "none"),
        ):
            if asked:
                raise InputError(
                    tr(
                        "This algorithm needs whole pictures, and “{step}” ({name}) would break them up. "
                        "Leave that step out of the preparation.",
                        step=type(self).model_fields[name].title,
                        name=name,
                    )
                )

    def require_no_target(self, title: str) -> None:
        """Refuse the steps that learn from the target, for an algorithm that is shown none."""
        for step, asked in (
            (tr("Choosing the inputs to keep (select)"), self.select is not None),
            (tr("Evening out rare classes (balance)"), self.balance != "none"),
            (tr("Finding ranges that split classes (discretise=mdl)"), self.discretise == "mdl"),
        ):
            if asked:
                raise InputError(
                    tr(
                        "{step} needs a target, and {title} is shown none. Leave that step out.",
                        step=step,
                        title=title,
                    )
                )
