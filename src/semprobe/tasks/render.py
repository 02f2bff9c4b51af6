"""Running Quarto, so that a failed or killed render leaves the last site in place."""

import json
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePosixPath
from urllib.parse import quote, urlsplit

import vl_convert
import yaml

from semprobe.errors import SemprobeError
from semprobe.project import Project
from semprobe.site import drawing
from semprobe.site.book import Book
from semprobe.site.charts import DARK
from semprobe.site.citation import Edition, with_citation
from semprobe.site.data import write_downloads
from semprobe.site.notebooks import write_notebook
from semprobe.site.styles import prune_styles

# `make setup` puts it here.
_QUARTO = Path(sys.prefix) / "bin" / "quarto"
_BOOK = ("_quarto.yml", "index.qmd", "references.bib", "chapters", "plans", "web")
_PDF = "events-and-kinds.pdf"


def quarto_version() -> str:
    return subprocess.check_output([_QUARTO, "--version"], text=True).strip()


def site_address(given: str | None) -> str | None:
    if not given:
        return None
    parts = urlsplit(given)
    if parts.scheme not in ("http", "https") or not parts.netloc or parts.query or parts.fragment:
        raise SemprobeError(f"SITE_URL must be a plain address that starts with https://: {given}")
    return quote(given.strip().rstrip("/"), safe=":/%~")


def render_site(project: Project, address: str | None = None) -> None:
    """Quarto works on copies: it then litters no checkout, and does not search .venv."""
    work = project.work / "render"
    shutil.rmtree(work, ignore_errors=True)
    edition = Edition.read(project.root / "CITATION.cff", address)
    book = _stage_book(project, work / "book", edition)
    slides = shutil.copytree(project.root / "slides", work / "slides")
    shutil.copy(book / "chapters/_no-cell-ids.lua", slides)
    (slides / "data").symlink_to(project.store.parent)

    _quarto(book, "--to", "html")
    draft = book / "_site"
    with ThreadPoolExecutor() as pool:
        pdf = pool.submit(_print, book, work / "print", edition)
        _quarto(slides)
    _add_files(project, book, draft)
    shutil.copy(pdf.result(), draft / "downloads" / _PDF)
    prune_styles(draft)
    shutil.copytree(
        slides / "_site",
        draft / "slides",
        ignore=shutil.ignore_patterns("index.html", "search.json"),
    )

    if project.site.exists():
        project.site.rename(work / "previous")
    draft.rename(project.site)
    shutil.rmtree(work)


def _quarto(folder: Path, *arguments: str) -> None:
    if subprocess.run([_QUARTO, "render", *arguments], cwd=folder, check=False).returncode:
        raise SemprobeError("Quarto stopped, for the reason above; _site/ is as it was")


def _pages(book: Path) -> list[Path]:
    return [book / "index.qmd", *sorted(book.glob("chapters/[!_]*.qmd"))]


def _copy_book(source: Path, folder: Path) -> None:
    folder.mkdir(parents=True)
    for name in _BOOK:
        (shutil.copytree if (source / name).is_dir() else shutil.copy)(source / name, folder / name)


def _stage_book(project: Project, folder: Path, edition: Edition) -> Path:
    _copy_book(project.root, folder)
    (folder / "data").symlink_to(project.store.parent)
    for page in _pages(folder):
        address = PurePosixPath(page.relative_to(folder))
        page.write_text(with_citation(page.read_text("utf-8"), address, edition), "utf-8")
    settings = yaml.safe_load((folder / "_quarto.yml").read_text("utf-8"))
    settings["book"]["subtitle"] += f". Version {edition.version}"
    if edition.address:
        settings["book"]["site-url"] = edition.address
    (folder / "_quarto.yml").write_text(yaml.safe_dump(settings, sort_keys=False), "utf-8")
    return folder


def _print(book: Path, folder: Path, edition: Edition) -> Path:
    """From the Markdown that the chapters have already given, so that no cell runs twice."""
    _copy_book(book, folder)
    shutil.copytree(book / drawing.FOLDER, folder / drawing.FOLDER)
    for page in _pages(book):
        executed = page.with_suffix(".html.md").read_text("utf-8")
        # The front matter is for the web, and a link to a file of the site needs its address.
        text = re.sub(r"(?s)\A\s*---\n.*?\n---\n", "", executed)
        text = text.replace("{.column-page-right}", "{.wide}")  # every page would get a margin
        link = rf"[\1]({edition.address}\2)" if edition.address else r"\1"
        text = re.sub(r"\[([^][]*)\]\((/(?:downloads|slides)/[^)]*)\)(\{[^}]*\})?", link, text)
        (folder / page.relative_to(book)).write_text(text, "utf-8")
    _quarto(folder, "--to", "typst")
    return next((folder / "_site").glob("*.pdf"))


def _add_files(project: Project, book: Path, site: Path) -> None:
    """What the pages' scripts and links ask for."""
    shutil.copytree(book / drawing.FOLDER, site / drawing.FOLDER, dirs_exist_ok=True)
    scripts = shutil.ignore_patterns("*.scss", "*.lua", "*.typ")
    shutil.copytree(book / "web", site / "web", ignore=scripts, dirs_exist_ok=True)
    (site / "web/vega.js").write_text(
        vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;"), "utf-8"
    )
    (site / "web/dark.json").write_text(json.dumps(DARK), "utf-8")
    store, downloads = Book(project.root), site / "downloads"
    downloads.mkdir(exist_ok=True)
    write_downloads(store, downloads)
    for source in (project.root / "notebooks").glob("*.md"):
        write_notebook(source, store, downloads / f"{source.stem}.ipynb")
