"""Filling in the HTML templates, with every value escaped."""

import functools
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import jinja2


def render(template: str, **values: object) -> str:
    """Fill in a template, which is named by its path in the nncorr package."""
    return _environment().get_template(template).render(values)


@functools.cache
def _environment() -> "jinja2.Environment":
    import jinja2
    from markupsafe import Markup

    loader = jinja2.PackageLoader("nncorr", ".")

    def source(path: str) -> Markup:
        """A script or style sheet as it is, so that a page stays one file."""
        return Markup(loader.get_source(environment, path)[0])

    def say(english: str, chinese: str) -> Markup:
        """A text in both languages. The page's styles show one of them."""
        return Markup('<span class="en">{}</span><span class="zh">{}</span>').format(english, chinese)

    environment = jinja2.Environment(
        loader=loader,
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["thousands"] = "{:,}".format
    environment.globals.update(source=source, say=say)
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment
