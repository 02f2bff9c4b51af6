import shutil
import subprocess
import sys

import pandas as pd
import pytest
from tiny import tiny

from eventsandkinds.scores import BookScores, Ledger, recheck
from eventsandkinds.store.scores import RecordedScores
from semprobe.cli import main
from semprobe.errors import SemprobeError
from semprobe.scoring.cache import ScoreCache
from semprobe.scoring.models import MODELS, Model, resolve
from semprobe.scoring.options import FILLED
from semprobe.scoring.scorer import Scorer
from semprobe.text import Cloze

CLOZES = [Cloze.parse(f"Ana ran {a} ___ {b} hours.", "for") for a in range(20) for b in range(20)]


def scorer(folder):
    return Scorer(resolve(folder), cache=ScoreCache())


def test_a_second_run_computes_nothing(small_model):
    first, second = scorer(small_model), scorer(small_model)
    assert first.score(CLOZES, FILLED) == second.score(CLOZES, FILLED)
    assert (first.computed, second.computed) == (len(CLOZES), 0)


def test_new_weights_in_the_same_folder_get_their_own_scores(make_small_model, tmp_path):
    before = scorer(make_small_model(seed=1, folder=tmp_path / "model")).score(CLOZES[:3], FILLED)
    after = scorer(make_small_model(seed=2, folder=tmp_path / "model")).score(CLOZES[:3], FILLED)
    assert before != pytest.approx(after, abs=0.01)


def test_a_killed_run_resumes_after_its_last_batch(small_model):
    killed_in_second_batch = f"""
import os, signal
from semprobe.scoring.cache import ScoreCache
from semprobe.text import Cloze
from semprobe.scoring.models import resolve
from semprobe.scoring.scorer import Scorer
from semprobe.scoring.options import FILLED

class Fatal(ScoreCache):
    def write(self, model, method, scores):
        super().write(model, method, scores)
        if method == FILLED.name:
            self.write = lambda *_: os.kill(os.getpid(), signal.SIGKILL)

Scorer(resolve({small_model!r}), cache=Fatal()).score({CLOZES!r}, FILLED)
"""
    assert subprocess.run([sys.executable, "-c", killed_in_second_batch]).returncode == -9
    resumed = scorer(small_model)
    scores = resumed.score(CLOZES, FILLED)
    assert 0 < resumed.computed < len(CLOZES)
    assert scores == pytest.approx(
        Scorer(resumed.model, cache=None).score(CLOZES, FILLED), abs=1e-4
    )


@pytest.mark.parametrize(
    ("command", "key"),
    [
        ("pairs", "roberta"),
        ("pairs", "gpt2"),
        ("surprisal", "gpt2"),
        ("surprisal --trailing-space", "gpt2"),
    ],
)
def test_a_stopped_command_scores_only_the_rest(command, key, tmp_path, monkeypatch):
    items, resumed, whole = (tmp_path / f"{name}.csv" for name in ("items", "resumed", "whole"))
    texts = [f"{number} ran for an hour or two" for number in range(60)]
    columns = {"sentence": texts, "sentence_good": texts, "sentence_bad": texts[::-1]}
    pd.DataFrame(columns).to_csv(items, index=False)
    write, saved = ScoreCache.write, []

    def stopping_once(cache, model, method, scores):
        write(cache, model, method, scores)
        if not method.endswith("-checked"):
            saved.append(len(scores))
            if len(saved) == 1:
                raise KeyboardInterrupt

    monkeypatch.setattr(ScoreCache, "write", stopping_once)
    arguments = [*command.split(), str(items), "--model", tiny(key), "--out"]
    assert main([*arguments, str(resumed)]) == 130
    assert not resumed.exists()
    assert main([*arguments, str(resumed)]) == 0
    assert saved[0] < sum(saved) == len(texts)
    assert main([*arguments, str(whole), "--no-cache"]) == 0
    pd.testing.assert_frame_equal(pd.read_csv(resumed), pd.read_csv(whole), atol=1e-3)


def test_two_processes_can_write_at_once():
    writer = """
import sys
from semprobe.scoring.cache import ScoreCache
from semprobe.scoring.models import MODELS
print(flush=True)
sys.stdin.read()
for i in range(100):
    ScoreCache().write(MODELS["bert-base"], "m", {f"{sys.argv[1]}{i}": -i})
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    runs = [subprocess.Popen([sys.executable, "-c", writer, name], **pipes) for name in "ab"]
    for run in runs:  # both are ready before either starts, or they might not overlap
        run.stdout.readline()
        run.stdout.close()
    for run in runs:
        run.stdin.close()
    assert [run.wait() for run in runs] == [0, 0]
    written = {f"{name}{i}": -i for name in "ab" for i in range(100)}
    assert ScoreCache().read(MODELS["bert-base"], "m", written) == written
    assert ScoreCache().read(MODELS["bert-large"], "m", written) == {}
    assert ScoreCache().read(MODELS["bert-base"], "other", written) == {}


def test_a_damaged_cache_is_named(own_cache):
    own_cache.mkdir()
    ScoreCache().path.write_text("not a database, and long enough to have a header")
    with pytest.raises(SemprobeError, match=r"scores-v2\.sqlite is damaged.*safe to delete"):
        ScoreCache().read(MODELS["bert-base"], "m", ["a"])


def test_a_read_only_cache_gives_its_scores_and_is_not_called_damaged():
    cache, model = ScoreCache(), MODELS["bert-base"]
    cache.write(model, "m", {"a": -1})
    # Permission bits do not bind root. SQLite only reads a file whose write version is above 2.
    with cache.path.open("r+b") as file:
        file.seek(18)
        file.write(b"\3")
    assert cache.read(model, "m", ["a"]) == {"a": -1}
    with pytest.raises(SemprobeError, match=r"readonly.*--no-cache.*SEMPROBE_CACHE$"):
        cache.write(model, "m", {"b": -2})


def test_a_cache_folder_that_cannot_be_made_points_to_no_cache(own_cache):
    own_cache.touch()
    with pytest.raises(SemprobeError, match="--no-cache"):
        ScoreCache().read(MODELS["bert-base"], "m", ["a"])


def test_recorded_scores_are_sorted_and_tied_to_their_revision(tmp_path):
    recorded, model = RecordedScores(tmp_path), Model("a/b", "one", "key")
    recorded.write(model, "m", {"b": [-2.5, 0.5], "a": -1.0})
    assert '\n"b": [-2.5,0.5]\n' in (tmp_path / "key.m.json").read_text()
    assert list(recorded.read(model, "m").items()) == [("a", -1.0), ("b", [-2.5, 0.5])]
    assert recorded.read(Model("a/b", "two", "key"), "m") == {}


@pytest.mark.parametrize("text", ['{"format": 1, "sco', '{"format": 2, "scores": {}}'])
def test_recorded_scores_that_cannot_be_read_are_named(tmp_path, text):
    (tmp_path / "key.m.json").write_text(text)
    with pytest.raises(SemprobeError, match=r"key\.m\.json"):
        RecordedScores(tmp_path).read(Model("a/b", "one", "key"), "m")


def test_the_book_does_not_score_a_changed_folder_under_its_old_revision(small_model, tmp_path):
    folder = shutil.copytree(small_model, tmp_path / "model")
    added = resolve(str(folder))
    (folder / "notes.txt").write_text("Trained further.")
    with pytest.raises(SemprobeError, match=f"has no revision '{added.revision}'"):
        BookScores(None, ScoreCache())(added, [Cloze.parse("Bo sat ___ a day.", "for")], FILLED)


def test_the_book_allows_a_long_sentence_more_rounding_than_a_word(small_model):
    model = resolve(small_model)
    word, phrase = (Cloze.parse("Bo sat ___ a day.", "for " * times + "in") for times in (0, 11))

    def recheck_with_rounding(cloze):
        (score,) = Scorer(model, cache=None).score([cloze], FILLED)
        return recheck({(model, FILLED.name): Ledger(FILLED, {cloze: score + 0.003})})

    assert recheck_with_rounding(phrase)[model, FILLED.name] == pytest.approx([0.003], abs=1e-4)
    with pytest.raises(SemprobeError, match="now gives a score"):
        recheck_with_rounding(word)
