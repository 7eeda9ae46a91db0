from pathlib import Path

from figloom.core.brief import Brief
from figloom.core.facts import Element, Facts
from figloom.project.exports.latex import latex


def test_alt_text_has_whole_words_and_no_bare_signs():
    labels = ["Input", "...", "+", "Self-\nattention"]
    parts = [Element(id=f"n{n}", kind="box", attributes={"label": x}) for n, x in enumerate(labels)]

    written = latex(Path("f"), "vector", Brief(), Facts(elements=parts))

    assert "Diagram showing Input and Self-attention." in written
