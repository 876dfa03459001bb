"""The requests that read real or made-up scans, and say how the results stand."""

import shutil
from datetime import datetime
from functools import partial
from random import Random

from formkit.checker import load_spec
from formkit.designer.jobs import Job
from formkit.designer.print_runs import adopted, kept_pdfs
from formkit.designer.studio import Request, Studio
from formkit.designer.uploads import DROPPED
from formkit.errors import InputError
from formkit.files import Json
from formkit.printing.build import build

TRIAL_COPIES = 3


def read(studio: Studio, request: Request) -> Json:
    project = request.project
    studio.refuse_if_busy(project.results)
    if project.adopted:  # its versions all look alike, so only the latest can be told from the paper
        forms = adopted(studio, project, project.printed).pdf
    elif kept_pdfs(project):
        forms = project.printed
    else:
        raise InputError(
            "This form has not been printed from here. Print it, or add the PDF that was printed."
        )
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


def set_aside(studio: Studio, request: Request) -> Json:
    results = request.project.results
    studio.release(request.project)
    kept = results.with_name(f"results-until-{datetime.now():%Y-%m-%d-%H%M%S}")
    results.rename(kept)
    return {"kept": str(kept)}
