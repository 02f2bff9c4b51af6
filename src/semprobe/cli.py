"""The `semprobe` command: arguments and messages."""

import argparse
import sys
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path

from semprobe.errors import SemprobeError


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    return reporting_errors(lambda: arguments.run(arguments))


def reporting_errors(command: Callable[[], object]) -> int:
    """Run a command. Return its exit status, with one line in place of a traceback."""
    try:
        command()
    except (SemprobeError, OSError) as error:
        print(f"semprobe: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("semprobe: stopped; a new run starts from the scores so far", file=sys.stderr)
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="semprobe", description="Ask language models to fill a blank."
    )
    parser.add_argument("--version", action="version", version=version("semprobe"))
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    choose = commands.add_parser(
        "choose",
        help="score the options for the blank in each sentence",
        description="Score the options for the blank in each sentence with a masked model. "
        "Writes CSV with one row for each sentence and option.",
        allow_abbrev=False,
    )
    choose.add_argument(
        "file",
        type=Path,
        metavar="FILE",
        help="CSV or TSV with a 'sentence' column, in which ___ marks the blank",
    )
    choose.add_argument(
        "--model",
        required=True,
        metavar="NAME",
        help="a Hugging Face name, such as FacebookAI/roberta-base, or a folder",
    )
    choose.add_argument(
        "--options",
        default="for,in",
        help="separated by commas; an 'options' cell such as for|in overrides them "
        "(default: %(default)s)",
    )
    choose.add_argument("--out", type=Path, metavar="FILE", help="default: standard output")
    choose.set_defaults(run=_choose)
    return parser


def _choose(arguments: argparse.Namespace) -> None:
    from semprobe.files import replacing
    from semprobe.readers.tables import read_table
    from semprobe.tasks.choose import choose

    items = read_table(arguments.file, key_column="sentence")
    out = arguments.out
    if out and out.exists() and (not out.is_file() or out.samefile(arguments.file)):
        raise SemprobeError(f"--out {out} is the input, or is not a file; choose another name")
    scores = choose(
        items, model=arguments.model, options=arguments.options.split(","), progress=True
    )
    scores["chosen"] = scores["chosen"].map({True: "true", False: "false"})
    if out is None:
        scores.to_csv(sys.stdout.buffer, index=False)
    else:
        with replacing(out) as draft:
            scores.to_csv(draft, index=False, compression=None)
