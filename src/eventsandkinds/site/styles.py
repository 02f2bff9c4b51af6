"""Leaving out of Bootstrap's style sheets and icon font what no page uses.

Every page loads the light sheet, the dark one and the font, which whole weigh 1.3 MB.
"""

import logging
import re
from collections.abc import Iterable, Iterator, Set
from itertools import groupby, pairwise
from pathlib import Path

import tinycss2
from fontTools import subset, ttLib
from tinycss2.ast import Node

# Scripts put these together from parts, so no file spells them out.
_ASSEMBLED = ("tippy", "headroom", "bs-")
_HOLDING_RULES = ("media", "supports")


def prune_styles(site: Path) -> None:
    users = [*site.glob("*.html"), *site.glob("chapters/*.html"), *site.glob("site_libs/**/*.js")]
    users += [script for script in site.glob("web/*.js") if script.name != "vega.js"]
    words = {word for path in users for word in re.findall(r"[\w-]+", path.read_text("utf-8"))}

    folder, characters = site / "site_libs/bootstrap", set[str]()
    for sheet in folder.glob("*.css"):
        rules = pruned(sheet.read_text("utf-8"), words)
        sheet.write_text(rules, encoding="utf-8")
        characters.update(rules)  # tinycss2 writes an icon as its character
    _cut_font(folder / "bootstrap-icons.woff", characters)


def pruned(sheet: str, classes: Set[str]) -> str:
    """Return a style sheet without the selectors that need some other class than these."""
    return "".join(_kept_rules(tinycss2.parse_stylesheet(sheet), classes))


def _kept_rules(rules: Iterable[Node], classes: Set[str]) -> Iterator[str]:
    for rule in rules:
        if rule.type == "qualified-rule":
            parts = groupby(rule.prelude, key=lambda token: token == ",")
            selectors = [list(tokens) for is_comma, tokens in parts if not is_comma]
            if kept := [each for each in selectors if _may_match(each, classes)]:
                declarations = tinycss2.serialize(rule.content)
                yield f"{','.join(map(tinycss2.serialize, kept))}{{{declarations}}}"
        elif rule.type == "at-rule" and rule.lower_at_keyword in _HOLDING_RULES:
            inner = "".join(_kept_rules(tinycss2.parse_rule_list(rule.content), classes))
            yield f"@{rule.at_keyword}{tinycss2.serialize(rule.prelude)}{{{inner}}}"
        else:
            yield rule.serialize()


def _may_match(selector: list[Node], classes: Set[str]) -> bool:
    # What is in brackets is one token, so a class that must be absent, in :not(), is not seen.
    needed = (name.value for dot, name in pairwise(selector) if dot == "." and name.type == "ident")
    return all(name in classes or name.startswith(_ASSEMBLED) for name in needed)


def _cut_font(path: Path, characters: Set[str]) -> None:
    # The font has two stray bytes in its table of names, of which fontTools would warn.
    logging.getLogger("fontTools.ttLib.tables._p_o_s_t").setLevel(logging.ERROR)
    font, cutter = ttLib.TTFont(path), subset.Subsetter()
    cutter.populate(text="".join(characters))
    cutter.subset(font)
    font.save(path)
