"""The plot medium: a script is run, read back, verified and checked."""

import ast
import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PIL import Image
from pydantic import JsonValue

from figloom.core import limits
from figloom.core.colors import HUES
from figloom.core.drawing import PRINT_DPI, Drawing, Exported, ExportOptions
from figloom.core.errors import DescriptionError
from figloom.core.facts import FIGURE_ID, NO_FACTS, Facts
from figloom.core.frozen import frozen
from figloom.core.pictures import Picture
from figloom.core.prompts import render_prompt
from figloom.core.words import listed
from figloom.media.formats import writer_of
from figloom.media.plot.exports import ExportJob
from figloom.media.protocol import Medium
from figloom.models.asking import code_in
from figloom.plotting import process, renders, trust
from figloom.plotting.companion import companion, settings_code
from figloom.plotting.data import files_for, readings_in, tables_in
from figloom.plotting.facts import facts_of, problems_of
from figloom.plotting.overrides import checked, read_operations
from figloom.plotting.runner.messages import STYLE_MODULE, Job, Series
from figloom.plotting.script import Script, parse_python
from figloom.plotting.style import Style
from figloom.plotting.verification.verdict import verify
from figloom.plotting.verification.views import Declarations
from figloom.style.theme import FONT_FOLDER, THEME_NAMES, theme_files
from figloom.style.venues import INCH

_PICTURE_SIDE = 1650
_BYTES_A_SECOND = 500_000


@frozen
class PlotMedium(Medium):
    trust_code: bool = False
    """Lets a script run where it cannot be confined. Where it can be, it always is."""
    seconds: int = 30
    """Of processor time for a script. Large tables are given more."""
    memory: int = 4_000_000_000
    theme_folder: Path | None = None
    """Where a theme file lies, if not in its own folder."""

    name = "plot"
    description_file = "plot.py"
    published_suffixes = ("png", "svg", "pdf")

    def guide(self) -> str:
        style = self._style(self._stamped(Script("", {})))
        return render_prompt("media/plot/prompts/guide.md", style=style, hues=HUES)

    def patch_guide(self, facts: Facts = NO_FACTS, *, pins: bool = True) -> str:
        return render_prompt(
            "media/plot/prompts/patch_guide.md", hues=HUES, themes=THEME_NAMES, pins=pins
        )

    def create(self, text: str) -> str:
        try:
            script = Script.parse(text)
        except DescriptionError:
            script = Script.parse(text := code_in(text))
        script = self._stamped(script)
        self._text(script)  # What is invalid is refused before it runs.
        return script.text_in_place(text)

    def revise(self, description: str, patch: Sequence[JsonValue]) -> str:
        script = Script.parse(description)
        for operation in read_operations(list(patch)):
            script = script.with_operation(operation)
        return self._text(script)

    def condense(self, description: str) -> str:
        return Script.parse(description).condensed()

    def named_files(self, description: str) -> list[str]:
        script = Script.parse(description)
        return [*files_for(script.body, self.folder), *theme_files(script.settings.theme)]

    async def draw(self, description: str, previous: Drawing | None = None) -> Drawing:
        script = Script.parse(description)
        outcome = await self._run(script, self._job(script, list(self.published_suffixes)))
        return await asyncio.to_thread(self._examine, script, outcome)

    def companions(self, description: str) -> dict[str, bytes]:
        style = self._style(Script.parse(description))
        return {f"{STYLE_MODULE}.py": companion(style).encode()}

    async def picture(self, drawing: Drawing) -> Picture:
        return Picture(await asyncio.to_thread(_for_a_screen, drawing.renders["png"]))

    async def export(self, drawing: Drawing, suffix: str, options: ExportOptions) -> Exported:
        render, read_back = partial(self._render, drawing), partial(self._read_back, drawing)
        job = ExportJob(drawing, options, render, read_back)
        exported: Exported = await writer_of(self.name, suffix)(job)
        return exported

    async def _read_back(self, drawing: Drawing) -> list[Series]:
        script = Script.parse(drawing.description)
        return (await self._run(script, self._job(script, []))).report.series

    async def _render(self, drawing: Drawing, suffix: str, options: ExportOptions) -> Exported:
        dpi, outlined = options.dpi or PRINT_DPI, options.outline_text and suffix != "png"
        if dpi == PRINT_DPI and not options.transparent and not outlined:
            return Exported(drawing.renders[suffix])
        page = drawing.facts.by_id[FIGURE_ID].box
        pixels = int(page.width * page.height * (dpi / INCH) ** 2) if page else 0
        limits.PIXELS.enforce(pixels, f"The plot at {dpi} dpi", "Use a lower --dpi.")
        script = Script.parse(drawing.description)
        job = self._job(script, [suffix])
        job = replace(job, dpi=dpi, transparent=options.transparent, outline_text=outlined)
        job = replace(job, outline_pdf=job.outline_pdf or outlined)
        data = (await self._run(script, job)).renders[suffix]
        return Exported(await asyncio.to_thread(renders.vetted, suffix, data))

    def _style(self, script: Script) -> Style:
        return Style.of(script.settings, self.theme_folder or self.folder)

    def _stamped(self, script: Script) -> Script:
        given = self.brief.model_dump(include={"venue", "width", "theme"})
        settings = {FIGURE_ID: given | script.overrides.get(FIGURE_ID, {})}
        return replace(script, overrides=checked(settings | script.overrides | settings))

    def _text(self, script: Script) -> str:
        self._style(script)
        Declarations.read(parse_python(script.in_place or script.body))
        return script.text()

    def _job(self, script: Script, formats: list[str]) -> Job:
        style = self._style(script)
        size = sum(table.stat().st_size for table in files_for(script.body, self.folder).values())
        figure = style.venue_overrides | script.overrides.get(FIGURE_ID, {})
        return Job(
            overrides=script.overrides | ({FIGURE_ID: figure} if figure else {}),  # type: ignore[dict-item, arg-type]
            settings_code=settings_code(style),
            width=style.width,
            min_type_size=style.min_type_size,
            formats=formats,
            fonts=sorted(map(str, FONT_FOLDER.glob("*.ttf"))),
            confined=process.sandbox_available(),
            seconds=self.seconds + size // _BYTES_A_SECOND,
            memory=self.memory,
            outline_pdf=style.venue.outlined,
        )

    async def _run(self, script: Script, job: Job) -> process.Rendering:
        if not job.confined and not self.trust_code:
            trust.require_trust(script.body)
        outcome = await process.run(script.in_place, files_for(script.body, self.folder), job)
        if missing := outcome.report.missing_glyphs:
            process.forget_fonts()
            codes = ", ".join(f"{process.printable(c)} (U+{ord(c):04X})" for c in missing[:6])
            raise DescriptionError(
                f"No installed font has {codes}.",
                "For Chinese, Japanese or Korean, install Noto Sans CJK (on Debian and Ubuntu, "
                "fonts-noto-cjk). For other signs, use words or math such as $\\alpha$.",
            )
        return outcome

    def _examine(self, script: Script, outcome: process.Rendering) -> Drawing:
        report = outcome.report
        facts = facts_of(report, script, self._style(script))
        tree, files = parse_python(script.body), files_for(script.body, self.folder)
        declared = Declarations.read(tree)
        literals = {node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)}
        typed = [each for each in facts.elements if each.kind == "text" and each.label in literals]
        verdict = verify(report.series, declared, tables_in(files), readings_in(files), typed)
        return Drawing(
            description=self._text(script),
            facts=facts,
            problems=(*verdict.problems, *problems_of(report, script, facts)),
            renders={s: renders.vetted(s, data) for s, data in outcome.renders.items()},
            notes=tuple(map(process.printable, [*declared.NOTES, *verdict.notes, *_twins(facts)])),
        )


def _for_a_screen(png: bytes) -> bytes:
    image = Picture(png).open()
    if max(image.size) <= _PICTURE_SIDE:
        return png
    image.thumbnail((_PICTURE_SIDE, _PICTURE_SIDE), Image.Resampling.LANCZOS)
    return Picture.encode(image).data


def _twins(facts: Facts) -> list[str]:
    """Series of one colour. Greys are meant to recede together."""
    names: dict[str, dict[str, None]] = {}
    for each in facts.elements:
        color = str(each.attributes.get("color") or "grey")
        if each.kind == "series" and each.label and "grey" not in color:
            names.setdefault(color, {})[f'"{each.label}"'] = None
    is_keyed = "legend" in facts.by_id
    return [
        f"{listed(own)} have one colour." for own in names.values() if is_keyed and len(own) > 1
    ]
