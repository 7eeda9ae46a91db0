"""The keyword arguments that several functions share. They mirror the command line's options."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypedDict, TypeVar

from pydantic import ValidationError

from figloom.agents.draft_settings import DraftSettings, Mode, Retrieval
from figloom.core.chart import Aggregate, ChartSpec, Kind, Log, Sort
from figloom.core.errors import InputError
from figloom.core.events import Emit, ignore
from figloom.core.values import Value, faults_of
from figloom.models.settings import load_settings
from figloom.project import Access
from figloom.project.drafts.page import Page

Settings = TypeVar("Settings", bound=Value)


class ModelOptions(TypedDict, total=False):
    model: str | None
    image_model: str | None
    fallback_model: str | None
    base_url: str | None
    timeout: float | None
    max_calls: int | None
    max_cost: float | None


class AccessOptions(ModelOptions, total=False):
    trust_code: bool
    on_event: Emit


class PageOptions(AccessOptions, total=False):
    venue: str | None
    width: str | None
    theme: str | None


class DraftOptions(PageOptions, total=False):
    mode: Mode
    references: str | Path | None
    retrieval: Retrieval
    metaphor: bool
    style_guide: str | Path | None
    candidates: int
    start_image: str | Path | None


class PlotOptions(DraftOptions, total=False):
    x: str | None
    y: str | Sequence[str] | None
    by: str | Sequence[str] | None
    where: str | Sequence[str] | None
    aggregate: Aggregate | None
    error: str | None
    kind: Kind | None
    sort: Sort | None
    sort_by: str | None
    top: int | None
    log: Log | None
    horizontal: bool | None
    percent: bool
    table: int | None


def chart_of(options: PlotOptions) -> ChartSpec | None:
    given = {k: v for k, v in options.items() if k in ChartSpec.model_fields and v is not None}
    return validated(ChartSpec, given).or_none()


def require_known(options: Mapping[str, object], form: type) -> None:
    """A misspelt keyword must not be ignored, least of all a cap on cost."""
    if unknown := options.keys() - form.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")


def access_of(options: AccessOptions) -> Access:
    flags = {name: options.get(name) for name in ModelOptions.__annotations__}
    return Access(
        model=load_settings(**flags),
        emit=options.get("on_event", ignore),
        trust_code=options.get("trust_code", False),
    )


def page_of(options: PageOptions) -> Page:
    return Page(options.get("venue"), options.get("width"), options.get("theme"))


def draft_settings_of(options: DraftOptions) -> DraftSettings:
    return validated(
        DraftSettings, {k: v for k, v in options.items() if k in DraftSettings.model_fields}
    )


def validated(form: type[Settings], values: Mapping[str, object]) -> Settings:
    try:
        return form.model_validate(values)
    except ValidationError as error:
        raise InputError("\n".join(faults_of(error))) from None


def paths_of(given: str | Path | Sequence[str | Path]) -> list[Path]:
    """One name is not a sequence of letters."""
    return [Path(each) for each in ([given] if isinstance(given, str | Path) else given)]
