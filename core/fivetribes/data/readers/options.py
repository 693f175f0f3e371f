"""What a user can tell the reader, and how the reader asks."""

import codecs
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self

import pydantic

from fivetribes.contract.algorithm import Field, Parameters
from fivetribes.data.table import Kind
from fivetribes.errors import InputError
from fivetribes.translation import marked, tr, tr_in

Decimal = Literal[".", ","]
DateOrder = Literal["dmy", "mdy", "ymd"]
Layout = Literal["table", "baskets", "indicators", "pairs"]

ENCODINGS = {
    "utf-8": tr("Unicode (UTF-8)"),
    "utf-16": tr("Unicode (UTF-16)"),
    "cp1252": tr("Western European (Windows)"),
    "gb18030": tr("Simplified Chinese (GBK)"),
    "big5": tr("Traditional Chinese (Big5)"),
    "cp932": tr("Japanese (Shift JIS)"),
    "cp1251": tr("Cyrillic (Windows)"),
}
SEPARATORS = {
    ",": marked("Comma"),
    ";": marked("Semicolon"),
    "\t": marked("Tab"),
    "|": marked("Bar"),
    " ": marked("Space"),
}
DECIMALS = {".": tr("Point, as in 1,234.5"), ",": tr("Comma, as in 1.234,5")}
DATE_ORDERS = {"dmy": tr("Day, month, year"), "mdy": tr("Month, day, year"), "ymd": tr("Year, month, day")}
LAYOUTS = {
    "table": tr("A table"),
    "baskets": tr("Baskets: one in each row"),
    "indicators": tr("Baskets: a 0/1 column for each item"),
    "pairs": tr("Baskets: an order and an item in each row"),
}
TABLE_OR_BASKETS = {layout: LAYOUTS[layout] for layout in ("table", "baskets")}
SEQUENCE_FORMS = {
    "columns": tr("A token on each line (CoNLL)"),
    "lines": tr("A sequence on each line"),
    "none": tr("Ordinary rows"),
}
UNEVEN_ROWS = {"fill": tr("Fill short rows with missing values"), "skip": tr("Leave such rows out")}
PICTURE_OPTIONS = ("picture_size", "picture_colour")


class ReadOptions(Parameters):
    """None means "decide from the file". The `labels` of a text field are its usual choices."""

    encoding: str | None = Field(
        None, title="Encoding", description="Change it if letters look garbled.", labels=ENCODINGS
    )
    separator: str | None = Field(
        None,
        title="Separator",
        description="What stands between cells: one character, or comma, semicolon, tab, bar or space.",
        labels=SEPARATORS,
    )
    header_row: int | None = Field(
        None,
        title="Header row",
        description="The row that holds the column names, counting from 1, or 0 if there is none.",
        ge=0,
    )
    sheet: str | None = Field(None, title="Sheet", description="The name or number of a workbook's sheet.")
    missing: tuple[str, ...] | None = Field(
        None,
        title="Missing marks",
        description="Cells that mean “no value”, such as NA or -999. Empty cells always do.",
    )
    decimal: Decimal | None = Field(
        None, title="Decimal mark", description="The mark before the fraction in a number.", labels=DECIMALS
    )
    date_order: DateOrder | None = Field(
        None, title="Date order", description="How to read a date such as 03/02/2024.", labels=DATE_ORDERS
    )
    layout: Layout | None = Field(
        None, title="Layout", description="Whether the rows are a table or baskets of items.", labels=LAYOUTS
    )
    sequences: Literal["columns", "lines", "none"] | None = Field(
        None,
        title="Sequences",
        description="How a text file holds sentences or other sequences.",
        labels=SEQUENCE_FORMS,
    )
    picture_size: str | None = Field(
        None,
        title="Picture size",
        description="The pixels that pictures are scaled to: the longer side, as in 48, or width and height, "
        "as in 48x32.",
    )
    picture_colour: Literal["grey", "colour"] | None = Field(
        None,
        title="Colour",
        description="Grey pictures take a third as many columns.",
        labels={"grey": "Grey", "colour": "In colour"},
    )
    uneven_rows: Literal["fill", "skip"] | None = Field(
        None,
        title="Uneven rows",
        description="What to do with a table's rows that have too few or too many cells.",
        labels=UNEVEN_ROWS,
        if_none="Ask",
        advanced=True,
    )
    kinds: Mapping[str, Kind] | None = Field(
        None,
        title="Column kinds",
        description="Read the named columns as number, category, date or text.",
        advanced=True,
    )

    @pydantic.field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        try:
            "a".encode(name or "utf-8")
        except LookupError:
            raise ValueError(
                tr("should be an encoding such as {encodings}", encodings=", ".join(ENCODINGS))
            ) from None
        return codecs.lookup(name).name if name else None

    @pydantic.field_validator("separator")
    @classmethod
    def _one_character(cls, text: str | None) -> str | None:
        named = {label.lower(): mark for mark, label in SEPARATORS.items()} | {"\\t": "\t"}
        if text is not None and (len(text := named.get(text.lower(), text)) != 1 or text in '"\r\n'):
            raise ValueError(tr("should be one character, or comma, semicolon, tab, bar or space"))
        return text

    @pydantic.field_validator("sheet", mode="before")
    @classmethod
    def _sheet_number(cls, sheet: Any) -> Any:
        return str(sheet) if isinstance(sheet, int) else sheet

    @pydantic.field_validator("picture_size", mode="before")
    @classmethod
    def _sides(cls, size: Any) -> Any:
        if size is None or not (text := str(size).strip(" ()[]")):
            return None
        sides = re.split(r"\s*[xX×*,]\s*", text)
        if len(sides) > 2 or not all(side.isdecimal() and 2 <= int(side) <= 1000 for side in sides):
            raise ValueError(tr("should be a size from 2 to 1000 pixels, such as 48 or 48x32"))
        return "x".join(sides)

    @pydantic.field_validator("missing", mode="before")
    @classmethod
    def _marks(cls, marks: Any) -> Any:
        marks = marks.split(",") if isinstance(marks, str) else marks
        return [str(mark).strip() for mark in marks] if isinstance(marks, list | tuple | set) else marks

    def changed(self, **options: Any) -> Self:
        return self.with_values(options)


@dataclass(frozen=True)
class Pasted:
    """Cells from the clipboard, as a source for `read`."""

    text: str
    name: str = tr("Pasted cells")


class Ambiguous(InputError):
    """The file can be read in several ways. Setting `option` to one of `choices` settles it.

    `question` is for a dialog, and `choices` maps each value to its plain label. The message names both.
    """

    def __init__(self, question: str, option: str, choices: Mapping[Any, str]) -> None:
        super().__init__(question, option, choices)
        self.question, self.option, self.choices = question, option, dict(choices)

    @property
    def flag(self) -> str:
        return "--" + self.option.replace("_", "-")

    def __str__(self) -> str:
        ways = (
            tr("{setting} ({label})", setting=f"{self.option}={value!r}", label=label)
            for value, label in self.choices.items()
        )
        return tr(
            "{question} Set {ways}.", question=self.question, ways=tr_in("after a bracket", " or ").join(ways)
        )
