"""A page as one HTML file that needs nothing else."""

import re
from base64 import b64encode
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from experiments.core.estimates import Estimates
from experiments.core.experiment import variants_in
from experiments.render.cards import face_of
from experiments.render.document import Document, Page, ReportTable
from experiments.render.i18n import Verbatim, language, tr, variant_text
from variants.options import options_text

_WIDE = 560  # points, beyond which a plot takes a line of its own
_FONT = '@font-face { font-family: embedded; src: url("data:font/woff;base64,%s"); }\n'


class Picture(NamedTuple):
    svg: bytes
    description: str

    @property
    def address(self) -> str:
        return "data:image/svg+xml;base64," + b64encode(self.svg).decode()

    @property
    def width(self) -> float:
        found = re.search(rb'width="([\d.]+)pt"', self.svg)
        return float(found[1]) if found else 0

    @property
    def is_wide(self) -> bool:
        return self.width > _WIDE


@cache
def _template(name: str) -> Template:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(tr=tr)
    environment.filters["face"] = face_of
    return environment.get_template(name)


def _settings(run: Mapping[str, Any]) -> ReportTable:
    """Every variant of a run, so that it can be repeated without its file."""
    lines = [
        [
            variant_text(variant["variant"]),
            Verbatim(variant["base"]),
            Verbatim(f"{variant['rules_version']} / {variant['players_version']}"),
            Verbatim(options_text(variant["options"])),
        ]
        for variant in variants_in(run)
    ]
    return ReportTable("Variants", ["Variant", "Preset", "Versions of rules / players", "Options"], lines)


def html(result: Estimates, page: Page, pictures: Mapping[str, Picture]) -> str:
    from experiments.render import fonts

    placed = {page.lead, *(name for section in page.whole.sections for name in section.plots)}
    plots_lack_font = fonts.needs_chinese(str(result.run)) and not fonts.chinese_font()
    text = _template("report.html").render(
        lang="zh-Hans" if language() == "zh" else "en",
        run=result.run,
        page=page,
        pictures=pictures,
        other_plots=[name for name in pictures if name not in placed],
        settings=_settings(result.run),
        warning=plots_lack_font and fonts.NO_FONT,
    )
    font = fonts.embedded_font(text)
    return text.replace("<style>\n", f"<style>\n{_FONT % b64encode(font).decode()}", 1) if font else text


def fragment(document: Document) -> str:
    """Findings and tables, for a notebook."""
    return _template("fragment.html").render(document=document)
