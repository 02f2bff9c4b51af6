"""Where things are in a checkout of the book."""

from pathlib import Path


class Project:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.store = root / "data" / "store.duckdb"
        self.scores = root / "data" / "scores"
        self.results = root / "data" / "results"
        self.published = root / "data" / "reference" / "published.csv"
        self.model_facts = root / "data" / "reference" / "models.csv"
        self.examples = root / "data" / "examples.csv"
        self.own = root / "data" / "own"
        self.new = root / "data" / "new"
        self.scale_checks = root / "data" / "scale_checks.csv"
        self.added = root / "data" / "added"
        self.site = root / "_site"
        self.work = root / "_build"
        self.fresh_cache = self.work / "fresh-scores"
