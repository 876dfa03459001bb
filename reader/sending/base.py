"""What a sending is asked, and what it answers."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from reader.exports.base import Options

Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class SendOptions:
    """The options of `formkit send`, under the same names. docs/sending.md explains them."""

    to: str
    url: str
    user: str | None = None
    project: int | None = None
    form: str | None = None
    odk_id: str | None = None
    odk_version: str | None = None
    submission_url: str | None = None
    pictures: bool = True
    overwrite: bool = False
    mapping: Path | None = None
    spec: Path | None = None
    provisional: bool = False
    period: str | None = None
    date: str | None = None
    batch: str | None = None
    only: Sequence[str] = ()
    timeout: float = 120
    """Seconds to wait for one answer. Central takes long to check a large form."""

    def for_export(self) -> Options:
        return Options(
            form=self.form, mapping=self.mapping, spec=self.spec, provisional=self.provisional,
            period=self.period, date=self.date, batch=self.batch, only=self.only,
        )  # fmt: skip


@dataclass
class SendPlan:
    """What would go, as far as the results folder knows. Making it connects to nothing."""

    where: str
    counts: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    empty: bool = True


@dataclass
class SendReport:
    counts: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    refused: list[tuple[str, str]] = field(default_factory=list)
    """Each sheet or figure that the server did not take, and why."""

    stopped: str = ""
    """Why it ended early, if it did. Sending again carries on."""

    @property
    def complete(self) -> bool:
        return not self.refused and not self.stopped
