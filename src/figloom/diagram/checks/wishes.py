"""Whether the places and sizes that a document asks for were met."""

from collections.abc import Iterator

from figloom.core.facts import FIGURE_ID, Problem
from figloom.diagram.checks.subject import Subject, error, some_of, warning
from figloom.diagram.layout.refusals import VISIBLE, Refusal, highest_stack, refusals
from figloom.style.venues import INCH, find_venue

_TALLEST_PAGE = 9 * INCH
_FLATTEST = 9.0
_ASPECT_TOLERANCE = 1.1


def unmet_relations(subject: Subject) -> Iterator[Problem]:
    for solution in (subject.layout.solution, *subject.layout.floats):
        for refusal in refusals(solution):
            is_size = refusal.relation.kind == "extent"
            yield (_unmet_size if is_size else _unmet_rule)(refusal, subject)


def _unmet_size(refusal: Refusal, subject: Subject) -> Problem:
    name, axis = refusal.relation.id, refusal.axis
    wanted = subject.document.nodes[name].length(axis)
    return error(
        "size",
        [name],
        f"{name} needs a {('width', 'height')[axis]} of {wanted + refusal.miss:.0f} pt for what "
        f"it holds, and {wanted:g} pt is asked for. Allow more, use fewer words, or lower "
        '"type_size".',
    )


def _unmet_rule(refusal: Refusal, subject: Subject) -> Problem:
    rule = next(each for each in subject.document.rules if each.id == refusal.relation.id)
    if refusal.obstacle not in (None, rule.id):
        cause = f"It contradicts what is asked of {refusal.obstacle}. Give up one of the two"
    elif refusal.relation.kind == "size":
        cause = "One of them has a size of its own, or must hold more. Change that"
    elif refusal.obstacle:
        cause = "Their order in the groups keeps them apart. Regroup them"
    else:
        cause = "What a group holds does not let it. Name a part in that group"
    return error(
        "alignment",
        [rule.id, *rule.of],
        f"The rule {rule.id} cannot be met: {some_of(rule.of)} differ in {rule.same} by "
        f"{refusal.miss:.0f} pt. {cause}, or remove the rule.",
    )


def height(subject: Subject) -> Iterator[Problem]:
    own, venue = subject.document.height, find_venue(subject.document.venue)
    wanted, reached = own or venue.max_height, subject.scene.height
    if wanted and reached > wanted + VISIBLE:
        names, parts = _what_sets_the_height(subject)
        yield error(
            "height",
            [FIGURE_ID, *names],
            f"The figure is {reached:.0f} pt high, and {wanted:.0f} pt is allowed"
            f"{'' if own else f' by {venue.name}'}. {parts}",
        )


def _what_sets_the_height(subject: Subject) -> tuple[list[str], str]:
    stack = sorted(highest_stack(subject.layout.solution), key=lambda part: -part[1])
    parts = some_of([f"{name} ({size:.0f} pt)" for name, size in stack])
    remedy = "Set some side by side, or take something out of them."
    return [name for name, _ in stack], f"Its height is set by {parts}. {remedy}"


def aspect(subject: Subject) -> Iterator[Problem]:
    scene, wanted = subject.scene, subject.document.aspect
    if subject.document.height:
        return
    ratio = scene.width / scene.height
    ids = [FIGURE_ID, subject.document.root.id]
    too_tall, too_flat = "Set some groups side by side.", "Stack some groups, or use two rows."
    if wanted and not 1 / _ASPECT_TOLERANCE <= ratio / wanted <= _ASPECT_TOLERANCE:
        names, remedy = ([], too_flat) if ratio > wanted else _what_sets_the_height(subject)
        told = f"The aspect ratio is {ratio:.1f}, and {wanted:.1f} is wanted."
        yield warning("aspect", [*ids, *names], f"{told} {remedy}")
    elif not wanted and (height := subject.print_width / ratio) > max(
        _TALLEST_PAGE, subject.print_width
    ):
        yield warning(
            "aspect",
            ids,
            f"At {height / INCH:.1f} in, the figure is taller than a page. {too_tall}",
        )
    elif not wanted and ratio > _FLATTEST and subject.layout.density.compact:
        yield warning(
            "aspect",
            ids,
            f"The figure is a cramped strip, {ratio:.0f} times as wide as high. {too_flat}",
        )
