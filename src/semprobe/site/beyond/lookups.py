"""Single results for the prose of the chapters that go beyond the papers."""

from typing import Any

import pandas as pd

from semprobe.site.book import Book
from semprobe.studies.beyond.design import TESTS


class BeyondBook(Book):
    """Lookups leave out added models and GPT, which may be absent, so that no finding needs one."""

    def board(self, board: str) -> pd.DataFrame:
        """By entry, the best first. `is_baseline` marks those blind to meaning."""
        return self.query(
            """
            SELECT rows.*, parameters, subject IS NULL OR method = 'time-phrase' AS is_baseline,
                concat_ws(', ', subjects.label, beyond_methods.label) AS name
            FROM beyond_agreement AS rows JOIN beyond_methods USING (method)
            LEFT JOIN subjects USING (subject) LEFT JOIN beyond_sizes USING (subject)
            WHERE board = $board AND (subject IS NULL OR NOT added AND subject != 'gpt')
            ORDER BY r DESC, entry
            """,
            board=board,
        ).set_index("entry")

    def best(self, board: str, *, baseline: bool = False) -> Any:
        rows = self.board(board).reset_index()
        return next(rows[rows["is_baseline"] == baseline].itertuples())

    def ceiling(self, board: str) -> Any:
        return self.row("FROM beyond_ceilings WHERE board = $board", board=board)

    def leads(self, board: str, entry: str) -> pd.DataFrame:
        """The entry's r less that of every other, with the paired interval."""
        rows = self.query(
            "FROM beyond_leads WHERE board = $board AND entry = $entry", board=board, entry=entry
        )
        return rows[rows["other"].isin(self.board(board).index)].set_index("other")

    def by_size(self) -> pd.DataFrame:
        """Spearman's correlation of r with size, by method and board. GPT counts if it was run."""
        rows = self.query(
            """
            SELECT board, method, label, r, parameters FROM beyond_agreement
            JOIN beyond_sizes USING (subject) JOIN beyond_methods USING (method)
            WHERE method != 'time-phrase' ORDER BY position
            """
        )
        return pd.DataFrame(
            {"method": method, "board": board, "label": label, "models": len(own)}
            | {"rho": own["r"].corr(own["parameters"], method="spearman")}
            for (method, label, board), own in rows.groupby(
                ["method", "label", "board"], sort=False
            )
        ).set_index(["method", "board"])

    def claim(self, claim: str) -> Any:
        return self.row("FROM beyond_claims WHERE claim = $claim", claim=claim)

    def specifications(self, claim: str) -> pd.DataFrame:
        return self.query(
            "SELECT *, outcome = 'supports' AS supports FROM beyond_specifications"
            " WHERE claim = $claim ORDER BY specification",
            claim=claim,
        )

    def predicts_type(self) -> pd.DataFrame:
        """The share of specifications with an interval above zero, by claim and controls."""
        rows = self.query(
            """
            SELECT replace(claim, 'given', 'type') AS claim, controls,
                avg(coalesce(low > 0, false)::INT) AS share
            FROM beyond_specifications WHERE controls IS NOT NULL GROUP BY ALL
            """
        )
        shares = rows.pivot(index="claim", columns="controls", values="share")
        return shares[["none", "cue validity", "prevalence", "both"]].rename_axis(columns=None)

    def effects(self, words: str, quantity: str, measure: str = "probabilities") -> pd.DataFrame:
        """In the new telicity pairs, indexed by cue and subject."""
        rows = self.query(
            "SELECT rows.*, label FROM beyond_effects AS rows JOIN subjects USING (subject)"
            " WHERE words = $words AND quantity = $quantity AND measure = $measure",
            words=words,
            quantity=quantity,
            measure=measure,
        )
        return rows.set_index(["cue", "subject"]).sort_index()

    def pairs(self, items: str) -> pd.DataFrame:
        """The `paper`'s or the `new` generics pairs, by entry."""
        return self.query(
            "FROM beyond_pairs WHERE items = $items AND subject IS DISTINCT FROM 'gpt'"
            " ORDER BY entry",
            items=items,
        ).set_index("entry")

    def inference(self, test: str) -> pd.DataFrame:
        """By entry."""
        return self.query(
            """
            SELECT rows.*, subject || '/' || method AS entry,
                subjects.label || ' (' || beyond_methods.label || ')' AS name
            FROM beyond_inference AS rows JOIN subjects USING (subject)
            JOIN beyond_methods USING (method)
            WHERE test = $test ORDER BY beyond_methods.position, subjects.position
            """,
            test=test,
        ).set_index("entry")

    def biases(self) -> pd.DataFrame:
        """The prompted formats by entry, averaged over the tests other than the control."""
        rows = pd.concat(self.inference(test) for test in TESTS if test != "control")
        shares = dict.fromkeys(["bias", "uncontrolled", "accuracy", "answered"], "mean")
        means = rows.dropna(subset="bias").groupby("entry", sort=False)
        return means.agg({"name": "first", **shares})

    def effect_sizes(self) -> pd.DataFrame:
        """The ablations for people and the paper's models' rerun, by cue, subject and factor."""
        rows = self.query(
            """
            SELECT rows.*, subjects.label, telicity_cues.label AS cue_label
            FROM beyond_ablations AS rows JOIN subjects USING (subject)
            JOIN telicity_cues USING (cue)
            WHERE version = if(subject = 'human', 'released', 'rerun')
            ORDER BY telicity_cues.position, subjects.position, factor
            """
        )
        return rows.set_index(["cue", "subject", "factor"])

    def wordings(self) -> pd.DataFrame:
        """Every prompt on the scale checks, and against people, by subject and method."""
        rows = self.query(
            """
            WITH checks AS (
                FROM beyond_scale_use UNION ALL BY NAME
                SELECT * RENAME (measure AS method) FROM generics_scale_use
            )
            SELECT checks.*, r, subjects.label, beyond_methods.label AS wording
            FROM checks JOIN beyond_agreement USING (subject, method) JOIN subjects USING (subject)
            JOIN beyond_methods USING (method)
            WHERE board = 'by_virtue' AND NOT added
            ORDER BY subjects.position, beyond_methods.position
            """
        )
        return rows.set_index(["subject", "method"])
