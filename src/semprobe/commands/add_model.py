"""Handing `add-model` to the book, which registers its program in its pyproject.toml."""

import json
import os
import sys
import tomllib
from argparse import Namespace
from pathlib import Path
from typing import NoReturn

from semprobe.errors import SemprobeError


def run(arguments: Namespace) -> NoReturn:
    """Run the book's module, from its src/, with the arguments as one JSON object."""
    command = [sys.executable, "-m", _registered(), json.dumps(vars(arguments), default=str)]
    path = os.pathsep.join(filter(None, [str(Path("src").resolve()), os.environ.get("PYTHONPATH")]))
    # In place of this process, so that whatever would stop the command stops its requests.
    os.execve(sys.executable, command, os.environ | {"PYTHONPATH": path})


def _registered() -> str:
    try:
        settings = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))
        return str(settings["tool"]["semprobe"]["add-model"])
    except tomllib.TOMLDecodeError as error:
        raise SemprobeError(f"cannot read pyproject.toml: {error}") from error
    except (FileNotFoundError, KeyError) as error:
        raise SemprobeError(
            "add-model adds to the book Events and Kinds, which pip does not install; run it in "
            "the root of a checkout. To rate your own sentences, use `semprobe rate`"
        ) from error
