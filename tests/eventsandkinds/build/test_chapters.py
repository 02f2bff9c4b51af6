"""A chapter's cells give their values names, in lines that fit the page."""

import ast

import pytest
from building import ROOT

from eventsandkinds.build.pages import book_pages, decks, notes
from eventsandkinds.build.weave import read_parts

WIDTH = 100


def faults(page):
    for part in read_parts(page):
        if part.kind == "inline" and "book." in part.text:
            yield part.line, "a lookup in prose"
        if part.kind != "cell":
            continue
        for number, line in enumerate(part.text.splitlines(), part.line):
            if len(line) > WIDTH and not line.strip().startswith(("#|", "alt=")):
                yield number, "a long line"
        for node in ast.walk(ast.parse(part.text)):
            is_finding = isinstance(node, ast.Call) and ast.unparse(node.func) == "finding"
            if is_finding and "book." in ast.unparse(node.args[1]):
                yield part.line + node.lineno - 1, "a lookup in a finding"


@pytest.mark.parametrize("page", [*book_pages(ROOT), *decks(ROOT), *notes(ROOT)], ids=str)
def test_a_page_names_its_values_before_it_uses_them(page):
    assert list(faults(ROOT / page)) == []


def test_each_fault_is_seen(tmp_path):
    cell = f'finding(\n"{"x" * WIDTH}", book.query("FROM a")\n)'
    (tmp_path / "page.qmd").write_text(f"```{{python}}\n{cell}\n```\n`{{python}} book.build`")
    assert [line for line, _ in faults(tmp_path / "page.qmd")] == [3, 2, 6]
