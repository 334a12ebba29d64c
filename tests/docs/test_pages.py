"""The manual holds together: its links resolve, no page or extra is left out, and its names exist."""

import re
import tomllib
from importlib import import_module
from inspect import getsource, isfunction
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[2]
README = ROOT / "README.md"
PAGES = sorted((ROOT / "docs").glob("*.md"))
MARKDOWN = MarkdownIt().enable("table")


def links(text):
    inline = [child for token in MARKDOWN.parse(text) for child in token.children or ()]
    addresses = [urlsplit(url) for token in inline if (url := token.attrGet("href") or token.attrGet("src"))]
    return [address for address in addresses if not address.scheme]


def anchors(page):
    tokens = MARKDOWN.parse(page.read_text(encoding="utf-8"))
    headings = [tokens[n + 1].content for n, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def section(page, heading):
    return page.read_text(encoding="utf-8").split(f"\n## {heading}\n")[1].split("\n## ")[0]


@pytest.mark.parametrize("page", [README, *PAGES, *ROOT.glob("skills/*/*.md")], ids=lambda page: page.name)
def test_every_link_resolves(page):
    for link in links(page.read_text(encoding="utf-8")):
        target = page.parent / link.path if link.path else page
        assert target.exists(), link.geturl()
        assert not link.fragment or link.fragment in anchors(target), link.geturl()


def test_the_readme_lists_every_page():
    assert {ROOT / link.path for link in links(section(README, "Manual"))} >= set(PAGES)


def test_the_readme_lists_every_extra_that_a_user_needs():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    listed = re.findall(r"^\| `(\w+)`", section(README, "Install"), re.MULTILINE)
    assert set(listed) == project["optional-dependencies"].keys() - {"test", "lint", "bench"}


@pytest.mark.parametrize("module", ["firsthand", "firsthand.reuse", "firsthand.stats"])
def test_a_results_documented_attributes_exist(module):
    rows = re.findall(r"^- `(\w+)`(.*)", section(ROOT / "docs" / "python.md", f"`{module}`"), re.MULTILINE)
    assert rows
    for name, cell in rows:
        assert name in import_module(module).__all__
        kind = getattr(import_module(module), name)
        declared = re.findall(r"(?m)(?:^    |self\.)(\w+)(?::| =|,)", getsource(kind))
        for attribute, call in re.findall(r"`([a-z_0-9]+)(\(\w*\))?`", cell):
            assert hasattr(kind, attribute) or attribute in declared, f"{name}.{attribute}"
            assert isfunction(getattr(kind, attribute, None)) == bool(call), f"{name}.{attribute}"
