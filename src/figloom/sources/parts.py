"""A paper, as every reader yields it. Text is Markdown, with math between dollar signs."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Section:
    title: str
    """Empty for the text before the first heading."""
    level: int
    """1 for a section, 2 for a subsection, and so on."""
    text: str = field(repr=False)
    """Up to the next heading of any level."""
    number: str | None = None
    appendix: bool = False
    mentions: frozenset[str] = frozenset()
    """The numbers of the figures that the text refers to."""

    @property
    def heading(self) -> str:
        return f"{self.number} {self.title}" if self.number else self.title


@dataclass(frozen=True)
class Figure:
    number: str
    caption: str
    label: str | None = None
    section: int = 0
    """The index of the section in which it stands."""


@dataclass(frozen=True)
class Paper:
    sections: tuple[Section, ...]
    """In reading order, subsections included."""
    title: str = ""
    abstract: str = ""
    figures: tuple[Figure, ...] = ()
    venue: str | None = None
    unknown_style: str | None = None
    """The LaTeX class or package that lays out the page, if it is no known venue's."""
    macros: Mapping[str, str] = field(default_factory=dict)
    """Math macros: the name without its backslash, and the body, with #1 to #9."""
    caveat: str = ""
    """What reading it may have lost."""

    def family(self, index: int) -> range:
        """The indices of a section and of its subsections."""
        head = self.sections[index]
        end = index + 1
        while head.title and end < len(self.sections) and self.sections[end].level > head.level:
            end += 1
        return range(index, end)

    def roots(self, indices: list[int] | None = None) -> list[int]:
        """Those of the sections, or of all, that lie inside no other of them."""
        roots, end = [], 0
        for index in range(len(self.sections)) if indices is None else sorted(indices):
            if index >= end:
                roots.append(index)
                end = self.family(index).stop
        return roots
