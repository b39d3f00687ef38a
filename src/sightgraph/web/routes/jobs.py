"""Training and evaluating, as jobs to watch."""

from typing import Literal

from fastapi import Request
from fastapi.responses import HTMLResponse
from pydantic import Field

from sightgraph.recommend.evaluate.options import EvaluateOptions
from sightgraph.recommend.training import check_model
from sightgraph.web import tasks
from sightgraph.web.jobs import Job
from sightgraph.web.pages import SANDBOXED
from sightgraph.web.routing import MOST_K, Asked, Json, Name, router, service_of

routes = router("jobs", needs_token=True)


class Training(Asked):
    model: Name = "auto"
    seed: int = Field(0, ge=0, lt=2**32)


class Evaluating(Asked):
    models: list[Name] = Field([], max_length=20, description="None means all.")
    k: int = Field(10, ge=1, le=MOST_K)
    split: Literal["auto", "time", "random"] = "auto"
    max_users: int = 2_000
    seed: int = Field(0, ge=0, lt=2**32)


@routes.post("/api/train", response_model=Job, status_code=202)
def train(request: Request, asked: Training | None = None) -> Json:
    """Start training. Once the job is done, the new model is the one that answers. One job runs at a time."""
    asked, service = asked or Training.model_validate({}), service_of(request)
    check_model(asked.model)
    return Json(service.jobs.start("train", tasks.train, service.folder, asked.model, asked.seed), 202)


@routes.post("/api/evaluate", response_model=Job, status_code=202)
def evaluate(request: Request, asked: Evaluating | None = None) -> Json:
    """Start testing the models against baselines on held-out reviews. The served models stay as they are."""
    options, service = asked.model_dump() if asked else {}, service_of(request)
    EvaluateOptions(**options)
    return Json(service.jobs.start("evaluate", tasks.evaluate, service.folder, options), 202)


@routes.get("/api/jobs", response_model=list[Job])
def jobs(request: Request) -> Json:
    """The last jobs since the server started, the latest first."""
    return Json(service_of(request).jobs.all())


@routes.get("/api/jobs/{id}", response_model=Job)
def job(request: Request, id: int) -> Json:
    """A job's progress, and in the end its result."""
    return Json(service_of(request).jobs.get(id))


@routes.delete("/api/jobs/{id}", response_model=Job)
def cancel_job(request: Request, id: int) -> Json:
    """Stop a job. The last model stays."""
    return Json(service_of(request).jobs.cancel(id))


@routes.get("/api/jobs/{id}/report", response_class=HTMLResponse)
def job_report(request: Request, id: int) -> HTMLResponse:
    """An evaluation's report, as a page to download."""
    headers = SANDBOXED | {"Content-Disposition": 'attachment; filename="evaluation.html"'}
    return HTMLResponse(service_of(request).jobs.page(id), headers=headers)
