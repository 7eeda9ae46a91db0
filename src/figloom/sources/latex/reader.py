"""A LaTeX project as a paper."""

import re
from collections.abc import Iterator
from dataclasses import replace

from figloom.core.errors import InputError
from figloom.sources.assembly import Block, Heading, Paragraph, assemble
from figloom.sources.latex.expansion import Expander
from figloom.sources.latex.layout import standard_page
from figloom.sources.latex.numbering import Target
from figloom.sources.latex.project import Files
from figloom.sources.latex.prose import BLOCK_MARK, GAP, INDENT, REFERENCE_MARK, Writer
from figloom.sources.parts import Paper

_BEGIN_DOCUMENT = [r"\begin", "{", "document", "}"]


def read_latex(text: str, files: Files, root: str) -> Paper:
    """Read the root's text. Its inputs are looked for among the files."""
    expander = Expander(files, root)
    tokens = expander.expand(text)
    starts = (i for i in range(len(tokens)) if tokens[i : i + 4] == _BEGIN_DOCUMENT)
    start = next(starts, 0)
    writer = Writer(chapters=r"\chapter" in tokens[start:])
    try:
        writer.read_preamble(tokens[:start])
        marked = writer.write(tokens[start:])
    except RecursionError as error:
        raise InputError(f"The braces or environments of {root} are nested too deeply.") from error
    labels = writer.numbering.labels
    title, abstract = _finished(writer.title, labels), _finished(writer.abstract, labels)
    paper = assemble(_blocks(marked, writer), title, abstract)
    venue = expander.venue or standard_page(text, files, root, expander.style)
    unknown = None if venue else expander.style
    return replace(paper, venue=venue, unknown_style=unknown, macros=expander.math_macros)


def _blocks(marked: str, writer: Writer) -> Iterator[Block]:
    labels = writer.numbering.labels
    for position, piece in enumerate(BLOCK_MARK.split(marked)):
        if position % 2 == 0:
            cited = (
                labels.get(name.strip())
                for _, names in REFERENCE_MARK.findall(piece)
                for name in names.split(",")
            )
            figures = (target.number for target in cited if target and target.kind == "Figure")
            yield Paragraph(_finished(piece, labels), frozenset(figures))
        elif isinstance(block := writer.blocks[int(piece)], Heading):
            yield replace(block, title=_finished(block.title, labels))
        else:
            yield replace(block, caption=_finished(block.caption, labels))


def _finished(text: str, labels: dict[str, Target]) -> str:
    text = REFERENCE_MARK.sub(lambda mark: _reference(mark[1], mark[2], labels), text)
    text = re.sub(" +", " ", BLOCK_MARK.sub("", text))
    text = re.sub(rf" ?[(\[](?:(?:see|e\.g\.|cf\.)?[ ,;]{{0,3}}{GAP})+ ?[)\]]| ?{GAP}", "", text)
    lines = (line.strip().replace(f"{INDENT} ", INDENT) for line in text.split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip().replace(INDENT, "  ")


def _reference(command: str, names: str, labels: dict[str, Target]) -> str:
    words = []
    for name in names.split(","):
        target = labels.get(name.strip())
        if not target:
            words.append("??")
        elif command in ("ref", "subref"):
            words.append(target.number)
        else:
            words.append(
                f"({target.number})" if command == "eqref" else f"{target.kind} {target.number}"
            )
    return " and ".join(words)
