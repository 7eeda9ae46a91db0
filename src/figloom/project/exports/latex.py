"""The LaTeX that puts a figure in the paper."""

from pathlib import Path

from figloom.core.brief import Brief, MediumName
from figloom.core.facts import FIGURE_ID, Facts
from figloom.core.words import listed
from figloom.media.capabilities import CAPABILITIES
from figloom.style.venues import print_width

MOST_NAMED = 10


def latex(folder: Path, medium: MediumName, brief: Brief, facts: Facts) -> str:
    from figloom.sources.snippet import figure_environment

    picture = folder / f"figure.{CAPABILITIES[medium].print_suffix}"
    whole = facts.by_id.get(FIGURE_ID)
    venue = str(facts.settings.get("venue", brief.venue) or "")
    width = whole.box.width if whole and whole.box else print_width(venue, brief.width)
    # Where the page is unknown this is safe, as figure* is an ordinary figure in one column.
    is_wide = width > print_width(venue, "column") + 1
    alt_text = _alt_text(medium, brief, facts)
    return figure_environment(picture.as_posix(), brief.intent, alt_text, brief.label, is_wide)


def _alt_text(medium: MediumName, brief: Brief, facts: Facts) -> str:
    def words(element_id: str | None) -> str:
        element = facts.by_id.get(element_id or "")
        label = element.label if element and not element.is_edge else ""
        is_speakable = "$" not in label and any(map(str.isalnum, label))
        return " ".join(label.replace("*", "").replace("-\n", "-").split()) if is_speakable else ""

    names = list(dict.fromkeys(filter(None, map(words, facts.by_id))))
    if not names:
        return brief.intent
    kind = CAPABILITIES[medium].kind.capitalize()
    rest = ["more"] if len(names) > MOST_NAMED else []
    flows = [
        f"from {words(edge.source)} to {words(edge.target)}"
        for edge in facts.edges
        if words(edge.source) and words(edge.target)
    ]
    arrows = f" Arrows run {listed(flows[: MOST_NAMED // 2])}." if flows else ""
    return f"{kind} showing {listed([*names[:MOST_NAMED], *rest])}.{arrows}"
