"""A measurement beside its floor."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    measure: str
    found: str
    floor: str
    met: bool

    @classmethod
    def at_most(cls, measure: str, found: float, floor: float, form: str) -> "Finding":
        """`form` words both figures, as "{:.0f} ms" does."""
        return cls(measure, form.format(found), form.format(floor), found <= floor)

    def __str__(self) -> str:
        return f"{self.measure:<52}{self.found:>10}   floor {self.floor:<9}{'met' if self.met else 'MISSED'}"
