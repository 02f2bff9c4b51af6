"""Running Quarto, so that a failed or killed render leaves the last site in place."""

import shutil
import subprocess
import sys
from pathlib import Path

from semprobe.errors import SemprobeError
from semprobe.project import Project

# `make setup` puts it here.
_QUARTO = Path(sys.prefix) / "bin" / "quarto"


def quarto_version() -> str:
    return subprocess.check_output([_QUARTO, "--version"], text=True).strip()


def render_site(project: Project) -> None:
    draft, previous = project.work / "site", project.work / "previous-site"
    shutil.rmtree(draft, ignore_errors=True)
    command = [str(_QUARTO), "render", "--output-dir", str(draft.relative_to(project.root))]
    if subprocess.run(command, cwd=project.root, check=False).returncode:
        raise SemprobeError("Quarto stopped, for the reason above; _site/ is as it was")
    shutil.rmtree(previous, ignore_errors=True)
    if project.site.exists():
        project.site.rename(previous)
    draft.rename(project.site)
    shutil.rmtree(previous, ignore_errors=True)
