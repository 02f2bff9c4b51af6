"""The report's trials and script give its fits in R. comparisons.py recorded R's output."""

import re

import pytest
from comparisons import LME4, for_r, heading

from semprobe.report.cautions import fits

KINDS = {
    "choices": {"glmer", "glm", "glm(("},
    "ratings": {"lmer", "lm", "ordinal"},
}


def tables(printed):
    """For each fit, each coefficient's term, with its numbers."""
    for table in re.split(r"(?m)^ +Estimate .*\n", printed.rpartition("lme4 ")[0])[1:]:
        rows = [line.split() for line in table.splitlines()]
        yield [(re.sub(r"[\d-]", "", name), list(map(float, rest))) for name, *rest in rows]


@pytest.mark.parametrize("task", KINDS)
def test_the_exported_trials_and_script_give_the_same_fits_in_r(task):
    recorded = (LME4 / f"report-{task}.txt").read_text()
    assert recorded.startswith(heading(task)), "the export changed; record again"
    assert set(re.findall(r"fit <- (glm\(\(|\w+)", recorded)) == KINDS[task]
    ours = [(cue, fit) for cue in for_r(task).cues for fit in fits(cue)]
    for (cue, fit), table in zip(ours, tables(recorded.removeprefix(heading(task))), strict=True):
        for term in fit.tests:
            steps = cue.results[cue.results["low"].notna() & (cue.results["tests"] == term)]
            steps = steps[steps["part"].map(fit.part.__eq__).astype(bool)]
            if steps.empty:  # the fit of three levels at once, which tests no single step
                continue
            theirs = list(zip(*(found for name, found in table if name == term), strict=True))
            assert list(steps["estimate"]) == pytest.approx(theirs[0], abs=1e-3)
            if "|" in fit.formula:
                assert list(steps["se"]) == pytest.approx(theirs[1], abs=1e-3)
            # Sets of unequal size get fewer degrees of freedom than lmerTest gives.
            if re.match(r"rating.*\|", fit.formula) and "condition1" not in fit.formula:
                assert list(steps["df"]) == pytest.approx(theirs[2], rel=1e-3)
                assert list(steps["p"]) == pytest.approx(theirs[4], abs=1e-3)
