"""Prints each measurement beside its target. The exit status says whether all were met."""

from dataclasses import dataclass

import typer


@dataclass
class Report:
    missed: int = 0

    def note(self, name: str, value: float, unit: str = "", verdict: str = "") -> None:
        figure = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
        print(f"{name:58}{figure:>8} {unit:8}{verdict}".rstrip(), flush=True)

    def at_least(self, name: str, value: float, target: float, unit: str = "") -> None:
        self._judge(name, value, unit, f"at least {target:g}", value >= target)

    def at_most(self, name: str, value: float, target: float, unit: str = "") -> None:
        self._judge(name, value, unit, f"at most {target:g}", value <= target)

    def finish(self) -> None:
        raise typer.Exit(1 if self.missed else 0)

    def _judge(self, name: str, value: float, unit: str, target: str, met: bool) -> None:
        self.missed += not met
        self.note(name, value, unit, f"{'met' if met else 'MISSED'}: {target}")
