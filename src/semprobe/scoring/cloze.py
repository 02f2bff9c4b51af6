"""A sentence with a blank, and one option to fill it."""

import re
import unicodedata
from dataclasses import dataclass

from semprobe.errors import SemprobeError
from semprobe.scoring.method import digest_of

BLANK = "___"
_ANY_BLANK = re.compile(r"_{2,}|\[MASK\]|<mask>")


def tidy_spaces(text: str) -> str:
    """Spell spaces and accents in one way, so that equal texts score the same."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def tidy(text: str) -> str:
    """And the blank too."""
    return _ANY_BLANK.sub(BLANK, tidy_spaces(text))


@dataclass(frozen=True, order=True)
class Cloze:
    before: str
    after: str
    option: str

    @classmethod
    def parse(cls, sentence: str, option: str) -> "Cloze":
        parts = tidy(sentence).split(BLANK)
        if len(parts) != 2:
            raise SemprobeError(
                f"the sentence has {len(parts) - 1} blanks; mark exactly one with {BLANK}"
            )
        return cls(parts[0], parts[1], tidy(option))

    @property
    def sentence(self) -> str:
        return self.before + BLANK + self.after

    @property
    def filled(self) -> str:
        return self.before + self.option + self.after

    @property
    def digest(self) -> str:
        return digest_of(self.sentence, self.option)

    def __str__(self) -> str:
        return repr(self.option)
