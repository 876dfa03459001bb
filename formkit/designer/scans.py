"""The requests that read real or made-up scans, let others join in, and say how the results stand."""

import shutil
from contextlib import ExitStack
from datetime import datetime
from functools import partial
from pathlib import Path
from random import Random

from formkit.checker import load_spec
from formkit.designer.jobs import Job
from formkit.designer.print_runs import adopted, kept_pdfs
from formkit.designer.projects import Project
from formkit.designer.studio import Request, Studio
from formkit.designer.uploads import DROPPED
from formkit.errors import InputError
from formkit.files import Json
from formkit.printing.build import build

TRIAL_COPIES = 3


def _forms(studio: Studio, project: Project) -> Path:
    """What its scans are read with."""
    if project.adopted:  # its versions all look alike, so only the latest can be told from the paper
        return adopted(studio, project, project.printed).pdf
    if not kept_pdfs(project):
        raise InputError(
            "This form has not been printed from here. Print it, or add the PDF that was printed."
        )
    return project.printed


def read(studio: Studio, request: Request) -> Json:
    project = request.project
    studio.refuse_if_busy(project.results)
    forms = _forms(studio, project)
    if not (uploads := request.each("uploads", str)):
        return {}
    # The results hold all that review needs, so no second copy of people's data is kept.
    scans = project.files / DROPPED
    forget = partial(shutil.rmtree, scans, ignore_errors=True)
    forget()
    for upload in uploads:
        studio.uploads.move(upload, scans / studio.uploads.name(upload))
    studio.jobs[project.results] = Job(partial(studio.reader.read, scans, forms, project.results), forget)
    return status(studio, request)


def try_out(studio: Studio, request: Request) -> Json:
    project = request.project
    results = studio.results(project, trial=True)
    studio.refuse_if_busy(results)
    studio.close_review(results)
    shutil.rmtree(folder := results.parent, ignore_errors=True)
    if project.adopted:
        form = adopted(studio, project, folder / "form")
    else:
        spec = load_spec(project.path)
        values = {question.name: question.sample(Random()) for question in spec.given_at_printing}
        form = build(spec, folder / "form", values=[values], copies=TRIAL_COPIES)
    studio.tried[project] = project.load()[1]
    studio.jobs[results] = Job(partial(studio.reader.try_out, folder / "scans", form.pdf, results))
    return status(studio, request)


def status(studio: Studio, request: Request) -> Json:
    results = request.results
    state = job.state if (job := studio.jobs.get(results)) else {"running": False}
    if state["running"]:
        return state
    if request.flag("trial") and job and studio.tried.get(request.project) != request.project.load()[1]:
        return {"running": False, "outdated": True}
    return {**state, "folder": str(results), "results": studio.reader.status(results)}


def stop(studio: Studio, request: Request) -> Json:
    if job := studio.jobs.get(request.results):
        job.stop()
    return {}


def serve(studio: Studio, request: Request) -> Json:
    project, host, port = request.project, request.text("host", "").strip(), request.text("port", "").strip()
    if port and not (port.isdecimal() and int(port) < 2**16):
        raise InputError("Under “Port”, type a number up to 65535, or leave it empty.")
    if project not in studio.served:
        place: Json = ({"host": host} if host else {}) | ({"port": int(port)} if port else {})
        office, stack = studio.reader.serve(project.results, _forms(studio, project), place), ExitStack()
        studio.close_review(project.results)
        studio.served[project] = stack.enter_context(office), stack
    return serving(studio, request)


def serving(studio: Studio, request: Request) -> Json:
    if request.flag("stop") and request.project in studio.served:
        studio.served.pop(request.project)[1].close()
    return {"url": studio.served.get(request.project, [None])[0]}


def set_aside(studio: Studio, request: Request) -> Json:
    results = request.project.results
    studio.release(request.project)
    kept = results.with_name(f"results-until-{datetime.now():%Y-%m-%d-%H%M%S}")
    results.rename(kept)
    return {"kept": str(kept)}
