"""The build runs a page's cells itself, and must give what Quarto's own engine gives."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from eventsandkinds.build.weave import imported_by, weave
from semprobe.errors import SemprobeError

PAGE = """---
title: A page
execute: {echo: false}
---

{{< include _values.qmd >}}

Plain text stays text: `{python} text`. Markup does not: `{python} Markup("*in* " + str(share))`.

```{python}
#| label: tbl-shares
#| tbl-cap: "Ana's *shares*"
table(pd.DataFrame({"word": ["for", text], "share": [share, 2]}), numeric=["share"])
```

```{python}
#| echo: true
print(share)
```

```{python}
#| output: asis
Markup("## A heading {#sec-made}")
```

See @tbl-shares.
"""
VALUES = """```{python}
import pandas as pd

from eventsandkinds.site.markup import Markup, table

share, text = 0.25, "*a* <b> [c](d)"
```
"""


@pytest.fixture
def woven(tmp_path):
    def run(text):
        (tmp_path / "_values.qmd").write_text(VALUES)
        (tmp_path / "page.qmd").write_text(text)
        return weave(tmp_path / "page.qmd", tmp_path)

    return run


def test_a_woven_page_is_set_as_quarto_would_set_its_source(woven, tmp_path, checkout, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(checkout.root / "src"))
    monkeypatch.setenv("QUARTO_PYTHON", sys.executable)
    (tmp_path / "woven.md").write_text(woven(PAGE))

    def body(name):
        quarto = [Path(sys.prefix) / "bin/quarto", "render", name, "--no-execute-daemon"]
        subprocess.run(quarto, cwd=tmp_path, check=True, capture_output=True)
        html = (tmp_path / name).with_suffix(".html").read_text()
        main = re.search(r"(?s)<main.*</main>", html)[0]
        return re.sub(r' data-execution_count="\d+"| id="[0-9a-f]{8}"', "", main).split()

    ours = body("woven.md")
    assert ours == body("page.qmd")
    assert "*a* &lt;b&gt; [c](d)" in " ".join(ours)


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("One\n\nTwo `{python} missing`", "page.qmd:3: NameError"),
        ("```{python}\nx = 1\nx +\n```", "page.qmd:3: SyntaxError"),
        ("```{python}\ndef f():\n    1 / 0\n\nf()\n```", "page.qmd:3: ZeroDivisionError"),
        ("```{python}\n#| eval: false\n```", "page.qmd:2: a cell's options are .* not eval"),
        ("```{python}\n[1]\n```", "page.qmd:2: a cell cannot show a list"),
        (
            "```{python}\ntype('Figure', (), {'_repr_svg_': str})()\n```",
            "page.qmd:2: a chapter shows a figure with .shown",
        ),
        ("One\n{{< include _none.qmd >}}", "page.qmd:2: there is no _none.qmd"),
    ],
)
def test_an_error_names_its_file_and_line(woven, text, error):
    with pytest.raises(SemprobeError, match=f"^{error}"):
        woven(text)


def test_what_an_asis_cell_prints_is_markdown(woven):
    assert woven("```{python}\n#| output: asis\nprint('## *A*')\n```").strip() == "## *A*"


def test_what_an_included_file_imports_is_an_input_of_the_page(woven, tmp_path):
    woven(PAGE)
    assert "eventsandkinds.site.markup" in imported_by(tmp_path / "page.qmd")


def test_a_value_is_no_citation_or_formula_as_it_would_be_to_quartos_engine(woven):
    assert woven("`{python} '@ana $y$'`") == r"\@ana \$y\$"
