"""Documents from Mermaid and Graphviz text."""

from pathlib import Path

from figloom.core import limits
from figloom.core.drawing import Imported
from figloom.core.errors import InputError
from figloom.diagram.spec.notation import dump_document
from figloom.sources.flowcharts import Notation, flowcharts_in


def flowchart_in(text: str) -> Imported | None:
    """The text's one flowchart, whether it is all of the text or a fenced block."""
    found = flowcharts_in(text)
    if len(found) > 1:
        raise InputError(
            f"The text holds {len(found)} flowcharts, and a figure is made from one.",
            "Save that one in a file of its own, or draft from its section with --section.",
        )
    return _imported(found[0]) if found else None


def read_fenced(path: Path) -> Imported | None:
    return flowchart_in(limits.read_text(path))


def read_mermaid_file(path: Path) -> Imported:
    return read_fenced(path) or _imported(Notation("mermaid", limits.read_text(path)))


def read_dot_file(path: Path) -> Imported:
    return _imported(Notation("dot", limits.read_text(path)))


def _imported(notation: Notation) -> Imported:
    if notation.language == "dot":
        from figloom.diagram.formats.dot import read_dot as read
    else:
        from figloom.diagram.formats.mermaid import read_mermaid as read
    chart = read(notation.text)
    return Imported(dump_document(chart.document()), chart.losses.notes())
