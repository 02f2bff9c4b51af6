"""The words of a survey's pages: the English ones, and a researcher's in their place."""

import re
import tomllib
import warnings
from difflib import get_close_matches
from importlib import resources
from pathlib import Path

from semprobe.errors import SemprobeError, SemprobeWarning
from semprobe.readers.tables import read_text

TEMPLATE = "words-template.toml"
_SLOT = re.compile(r"\{(\w+)\}")
_LEFT_TO_RIGHT = "\N{LEFT-TO-RIGHT ISOLATE}{}\N{POP DIRECTIONAL ISOLATE}"
# Without these, a check cannot be passed, or a study completed.
_NEEDED_SLOTS = {"answer", "code"}
# A language, then perhaps its script, region and variants. Browsers refuse a malformed tag.
_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z]{4})?(-[a-z]{2}|-\d{3})?(-[a-z\d]{5,8})?", re.I | re.A)


def english_words() -> dict[str, str]:
    template = resources.files("semprobe.survey") / "page" / TEMPLATE
    return tomllib.loads(template.read_text(encoding="utf-8"))


def read_words(path: Path, *, rating: bool, encoding: str | None = None) -> dict[str, str]:
    english = english_words()
    try:
        own = tomllib.loads(read_text(path, encoding))
    except tomllib.TOMLDecodeError as error:
        raise SemprobeError(f'{path} must have lines such as start = "Start": {error}') from error
    for name, text in own.items():
        if fault := _fault(name, text, english):
            raise SemprobeError(f"{path}: {name!r} {fault}")
    words = english | own
    if words["language"].lower().split("-")[0] != "en":
        unused = ("choice_" if rating else "rating_", "consent", "direction")
        if left := [name for name in english if name not in own and not name.startswith(unused)]:
            note = f"{path} lacks these, so they are shown in English: {', '.join(left)}"
            warnings.warn(note, SemprobeWarning, stacklevel=2)
            if words["direction"] == "rtl":  # or “1 of 9” is shown as “9 1 of”
                words |= {name: _LEFT_TO_RIGHT.format(english[name]) for name in left}
    return words


def _fault(name: str, text: object, english: dict[str, str]) -> str | None:
    if name not in english:
        guess = "".join(f"; try {each!r}" for each in get_close_matches(name, english, n=1))
        return f"is not in {TEMPLATE}, which is in every survey's folder{guess}"
    if not isinstance(text, str):
        return "must be a text, in quotation marks"
    if not text.strip() and english[name]:
        return "is empty"
    if name == "language" and not _LANGUAGE.fullmatch(text):
        return f"must be a tag such as de or pt-BR, not {text!r}"
    if name == "direction" and text not in ("ltr", "rtl"):
        return f"must be ltr or rtl, not {text!r}"
    slots, known = set(_SLOT.findall(text)), set(_SLOT.findall(english[name]))
    if name != "consent" and (unknown := slots - known):
        choice = ", ".join(f"{{{slot}}}" for slot in sorted(known)) or "nothing"
        return f"has {{{min(unknown)}}}, but the page fills in {choice} there"
    if missing := (known & _NEEDED_SLOTS) - slots:
        return f"must have {{{min(missing)}}} in it"
    return None
