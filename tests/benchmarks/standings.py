"""How a job's contenders stand to its floors and to the goal, and the table that says so."""

from dataclasses import dataclass

from benchmarks.harness import OURS, Absence, Job, Timing

GOAL = 2  # times the fastest peer


@dataclass(frozen=True)
class Standing:
    job: Job
    found: dict[str, Timing | Absence]

    @property
    def ratios(self):
        """How many times as fast we are as each peer that ran."""
        timed = {name: found for name, found in self.found.items() if isinstance(found, Timing)}
        peers = [name for name in timed if name != OURS and not name.startswith("our")]
        return {name: timed[name].seconds / timed[OURS].seconds for name in peers if OURS in timed}

    @property
    def fastest(self):
        return min(self.ratios, key=self.ratios.get, default=None)

    @property
    def short_of_goal(self):
        return self.fastest is not None and self.ratios[self.fastest] < GOAL

    @property
    def unchecked(self):
        """The floors whose peers are not installed."""
        found = {peer: self.found[peer] for peer in self.job.floors}
        return [peer for peer, it in found.items() if isinstance(it, Absence) and not it.failed]

    @property
    def missed(self):
        floors = {peer: floor for peer, floor in self.job.floors.items() if peer not in self.unchecked}
        below = any(self.ratios.get(peer, 0) < floor for peer, floor in floors.items())
        return below or isinstance(self.found[OURS], Absence)

    def details(self):
        lines = [self.job.name + (": FLOOR MISSED" if self.missed else "")]
        for name, found in self.found.items():
            if isinstance(found, Absence):
                lines.append(f"  {name:<28}{found.reason}")
            else:
                ratio = f"{times(self.ratios[name])}x" if name in self.ratios else ""
                figures = f"{found.seconds:>9.4f} s {found.megabytes:>6.0f} MB {ratio:>7}"
                lines.append(f"  {name:<28}{figures}  {found.quality}")
        return "\n".join(lines)

    def row(self):
        ours, peer = self.found[OURS], self.found.get(self.fastest)
        if isinstance(ours, Absence):
            return [self.job.name, ours.reason, "", "", "", ""]
        floors = [
            f"{times(self.ratios[name])} {name} ({floor:g})"
            for name, floor in self.job.floors.items()
            if name in self.ratios
        ]
        both = [ours, peer] if peer else [ours]
        return [
            self.job.name,
            f"{ours.seconds:.3g}",
            "; ".join(floors),
            f"{times(self.ratios[self.fastest])} {self.fastest}" if peer else "",
            " / ".join(f"{found.megabytes:.0f}" for found in both),
            " / ".join(dict.fromkeys(found.quality for found in both)),
        ]


def times(ratio):
    """Never rounded up to the goal."""
    return f"{ratio:.0f}" if ratio >= 10 else f"{ratio:.2f}" if ratio < GOAL + 0.05 else f"{ratio:.1f}"


def markdown(headings, rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in [headings, ["---"] * len(headings), *rows])


def table(standings):
    headings = ["Job", "Seconds", "Times as fast (floor)", "Times the fastest peer", "Peak MB", "Quality"]
    return markdown(headings, [standing.row() for standing in standings])
