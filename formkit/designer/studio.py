"""What all of the designer's requests share, and how they read what the page sent."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any
from wsgiref.types import WSGIApplication

from formkit.designer.jobs import Job
from formkit.designer.projects import Project, as_form, project_in
from formkit.designer.reader_port import Reader
from formkit.designer.references import remembering
from formkit.designer.uploads import Uploads
from formkit.errors import InputError
from formkit.files import Json
from formkit.web.request import JsonRequest


class Studio:
    def __init__(self, folder: Path, first: str | None, reader: Reader) -> None:
        self.folder, self.first, self.reader = folder, first, reader
        self.uploads = Uploads(folder)
        self.reference = remembering(reader.load_reference)
        self.previews: dict[str, tuple[bytes, int]] = {}
        """The latest PDFs, with their numbers of pages."""

        self.trials: dict[Project, Path] = {}
        self.tried: dict[Project, str] = {}
        """The version of each form that its trial was made from."""

        self.jobs: dict[Path, Job] = {}
        self.sendings: dict[Path, Job] = {}
        """Both by their results folder."""

        self.served: dict[Project, tuple[str, ExitStack]] = {}
        """The host's page of each form that others can join, and what stops that."""

        self._reviews: dict[Path, tuple[WSGIApplication, ExitStack]] = {}

    def results(self, project: Project, *, trial: bool) -> Path:
        """A trial's made-up sheets are never near real ones."""
        if not trial:
            return project.results
        if project not in self.trials:
            self.trials[project] = self.uploads.scratch()
        return self.trials[project] / "trial"

    def review(self, results: Path, back: str) -> WSGIApplication:
        if results not in self._reviews:
            stack = ExitStack()
            self._reviews[results] = stack.enter_context(self.reader.review(results, back)), stack
        return self._reviews[results][0]

    def close_review(self, results: Path) -> None:
        if results in self._reviews:
            self._reviews.pop(results)[1].close()

    def refuse_if_busy(self, results: Path) -> None:
        if (job := self.jobs.get(results)) and job.state["running"]:
            raise InputError("Scans are still being read. Wait for that, or stop it.")

    def release(self, project: Project) -> None:
        """Let go of a form's results, so that their folder can be moved."""
        self.refuse_if_busy(project.results)
        if (sending := self.sendings.get(project.results)) and sending.state["running"]:
            raise InputError("The results are being sent. Wait for that, or stop it.")
        if project in self.served:
            raise InputError(
                "Others can be at work on these results. Press “Stop sharing” under “Read scans” first."
            )
        self.close_review(project.results)
        self.jobs.pop(project.results, None)

    def close(self) -> None:
        with ExitStack() as stack:
            stack.callback(self.uploads.close)
            for _, served in self.served.values():
                stack.push(served)
            for results in self._reviews:
                stack.callback(self.close_review, results)
            for job in (*self.jobs.values(), *self.sendings.values()):
                stack.callback(job.close)


class Request(JsonRequest):
    def __init__(self, studio: Studio, body: Any) -> None:
        super().__init__(body)
        self._studio = studio

    @property
    def project(self) -> Project:
        return project_in(self._studio.folder, self.text("file"))

    @property
    def data(self) -> Json:
        return as_form(self.get("data", dict))

    @property
    def results(self) -> Path:
        return self._studio.results(self.project, trial=self.flag("trial"))
