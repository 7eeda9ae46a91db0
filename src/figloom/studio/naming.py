"""Elements and requests by what the user sees of them. The page shows no id."""

import re
from collections.abc import Mapping
from dataclasses import replace

from figloom.core.facts import FIGURE_ID, Facts, Problem
from figloom.ledger.requests import Request
from figloom.project.store.revision import Revision
from figloom.studio.failures import QUOTED, for_the_page
from figloom.studio.gestures.gesture import nickname_of


class _Seen(Facts):
    def name(self, element_id: str) -> str:
        element = self.by_id.get(element_id)
        if element is None:
            return "the figure" if element_id == FIGURE_ID else "a part that is gone"
        name = super().name(element_id).removesuffix(f" ({element_id})")
        if name != element_id:
            return name
        if element.kind == "axis":
            return f"the {element_id.rpartition('.')[2].replace('-', ' ')}"
        if nickname := nickname_of(element):
            return nickname
        inside = (each for each in self.elements if each.parent == element_id and each.label)
        first = next(inside, None)
        return f"the {element.kind}" + (f" with {self.name(first.id)}" if first else "")


def as_seen(revision: Revision) -> Revision:
    facts = _Seen.model_construct(
        **{n: getattr(revision.drawing.facts, n) for n in Facts.model_fields}
    )
    return revision.model_copy(update={"drawing": replace(revision.drawing, facts=facts)})


def problem_as_seen(problem: Problem, facts: Facts | None = None) -> Problem:
    pieces = QUOTED.split(for_the_page(problem.message))
    for each in problem.ids if facts else ():
        assert facts
        mention = re.compile(rf"(?<![\w.#-])(?<!\bthe )(?<!\ba ){re.escape(each)}(?![\w-]|\.\w)")
        pieces[::2] = [piece.replace(f" ({each})", "") for piece in pieces[::2]]
        place = next((n for n in range(0, len(pieces), 2) if mention.search(pieces[n])), None)
        # An id may be a plain word too.
        is_id = place == 0 and pieces[0].startswith(f"{each}:")
        is_id = is_id or any(f" {each} (" in piece for piece in pieces[::2])
        if place is not None and each in facts.by_id and (is_id or not facts.by_id[each].label):
            pieces[place] = facts.name(each).join(mention.split(pieces[place], maxsplit=1))
    return problem.model_copy(update={"message": "".join(pieces)})


def reason_as_seen(request: Request, texts: Mapping[str, str]) -> str:
    """`texts` are those of the ledger's requests, by id."""
    return re.sub(r"(?<=by )r\d+\b", lambda found: f"“{texts.get(found[0], '…')}”", request.reason)
