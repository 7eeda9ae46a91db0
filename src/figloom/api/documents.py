"""What can be done with a description that is in no figure folder."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from figloom.api.event_loop import wait_for
from figloom.core.brief import Brief
from figloom.core.drawing import Drawing, ExportOptions
from figloom.core.facts import Problem
from figloom.core.files import write_file
from figloom.media import formats, open_medium
from figloom.media.protocol import Medium
from figloom.project import Access, Conversation
from figloom.project.exports.files import UNDRAWN, Export, save_all
from figloom.project.store.revision import fingerprint_of


@dataclass(frozen=True)
class Evidence:
    id: str
    name: str
    words: str


def render(
    description: str | Path,
    *files: str | Path,
    dpi: int | None = None,
    transparent: bool = False,
    outline_text: bool = False,
    standalone: bool = False,
    trust_code: bool = False,
) -> list[str]:
    """Draw a document or script into files. Returns its check errors and the formats' notes."""
    options = ExportOptions(dpi, transparent, outline_text, standalone)

    async def export(suffix: str) -> Export:
        made = await medium.export(drawing, suffix, options)
        return Export.of(made, suffix, fingerprint_of(drawing, {}))

    with _drawn(Path(description), trust_code) as (medium, drawing, left_out):
        notes = wait_for(save_all(files, export))
    told = (p for p in drawing.problems if p.severity == "error" or p.kind == UNDRAWN)
    unverified = (note for note in drawing.notes if "Not verified (" in note)
    return [*(problem.message for problem in told), *unverified, *left_out, *notes]


def problems_of(description: Path, trust_code: bool) -> list[Problem]:
    with _drawn(description, trust_code) as (_, drawing, _):
        return list(drawing.problems)


def evidence(target: str | Path, *, trust_code: bool = False) -> list[Evidence]:
    """The paper's words behind the parts and arrows of a figure folder or a document."""
    if Path(target).is_dir():
        talk = wait_for(Conversation.enter(Path(target), Access(trust_code=trust_code)))
        facts = wait_for(talk.catch_up()).drawing.facts
    else:
        with _drawn(Path(target), trust_code) as (_, drawing, _):
            facts = drawing.facts
    return [Evidence(e.id, facts.name(e.id), e.evidence) for e in facts.elements if e.evidence]


@contextmanager
def _drawn(path: Path, trust_code: bool) -> Iterator[tuple[Medium, Drawing, Sequence[str]]]:
    """Pictures that were embedded in the file are put aside, and not into its folder."""
    name, imported = formats.read(path)
    with TemporaryDirectory() if imported.files else nullcontext(path.parent) as folder:
        for file, data in imported.files.items():
            write_file(Path(folder, file), data)
        medium = open_medium(name, Path(folder), Brief(), trust_code=trust_code)
        drawing = wait_for(medium.draw(medium.create(imported.description), imported.previous))
        yield medium, drawing, imported.notes
