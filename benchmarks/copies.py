"""How well `reuse compare` tells labelled copies from other pairs: `python -m benchmarks.copies [FOLDER]`.

Each task is scored with the settings that do best on all the other tasks. Then the command itself is run,
on files written under their opaque ids, for its precision and recall at the default cut. The peer is
copydetect, at whichever of its settings does best on each set, and at the cut that lists as many other pairs.
"""

import argparse
import csv
import gzip
import io
import json
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.measure import DATA, at_most, table
from firsthand.commands.reuse.code.fingerprinting import file_tokens
from firsthand.commands.reuse.comparing import SCORING, Floats, Ints, Scorer, Scoring, profile
from firsthand.commands.reuse.fingerprints import CodeTokens
from firsthand.commands.reuse.options import CompareOptions
from firsthand.commands.reuse.run.compare import compare

SETS = ("irplag", "conplag-raw", "conplag-clean")
PEER_GRAMS = (10, 15, 25, 40)  # in characters; 25 is its default
RUN_GRAMS = (5, 7, 10, 12)
# Full containment is left out: under it, a stub of a few lines matches every large file that has its idiom.
SETTINGS = [Scoring(*each) for each in product(RUN_GRAMS, (0, 0.5), (1, 2))]

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Trial:
    """One set's labelled pairs, scored under every setting. The arrays are parallel."""

    name: str
    task: Ints
    copied: Flags
    scores: dict[Scoring, Floats]


def read_set(
    data: Path, name: str, *, by_task: bool
) -> tuple[list[dict[str, bytes]], list[tuple[str, str, int, bool]]]:
    """The files of each folder by name, and each labelled pair's names, task and whether it is a copy."""
    folders: dict[int, dict[str, bytes]] = defaultdict(dict)
    tasks = {}
    with gzip.open(data / f"{name}.files.jsonl.gz") as files:
        for file in map(json.loads, files):
            folders[file["task"] if by_task else 0][f"{file['id']}.java"] = file["content"].encode()
            tasks[str(file["id"])] = file["task"]
    with gzip.open(data / f"{name}.pairs.csv.gz", "rt") as labels:
        rows = list(csv.DictReader(labels))
    pairs = [(f"{row['a']}.java", f"{row['b']}.java", tasks[row["a"]], row["copied"] == "1") for row in rows]
    return list(folders.values()), pairs


def try_settings(data: Path, name: str, *, by_task: bool) -> Trial:
    folders, pairs = read_set(data, name, by_task=by_task)
    scores = {setting: np.zeros(len(pairs)) for setting in SETTINGS}
    for folder in folders:
        read = {file: file_tokens(file, content) for file, content in folder.items()}
        tokens = {file: each for file, each in read.items() if isinstance(each, CodeTokens)}
        place = {file: number for number, file in enumerate(tokens)}
        found = [(n, place[a], place[b]) for n, (a, b, _, _) in enumerate(pairs) if a in place and b in place]
        rows, a, b = np.array(found).T
        profiles = {gram: [profile(each, gram) for each in tokens.values()] for gram in RUN_GRAMS}
        for setting in SETTINGS:
            scorer = Scorer(profiles[setting.run_gram], setting)
            scores[setting][rows] = scorer.scores(a, b, scorer.runs.overlaps(a, b))
    return Trial(name, np.array([pair[2] for pair in pairs]), np.array([pair[3] for pair in pairs]), scores)


def roc_auc(scores: Floats, copied: Flags) -> float:
    others = np.sort(scores[~copied])
    below = others.searchsorted(scores[copied]) + others.searchsorted(scores[copied], "right")
    return float(below.mean() / (2 * len(others)))


def choose(trials: Sequence[Trial], corpus: str = "", task: int = -1) -> Scoring:
    """The setting with the least product of the sets' errors, without one task of one corpus.

    ConPlag's two sets hold the same tasks, so a task is left out of both.
    """
    kept = [(each.task != task) | (_corpus(each) != corpus) for each in trials]

    def error(setting: Scoring) -> float:
        parts = zip(trials, kept, strict=True)
        return float(np.prod([1 - roc_auc(t.scores[setting][rows], t.copied[rows]) for t, rows in parts]))

    return min(SETTINGS, key=error)


def _corpus(trial: Trial) -> str:
    return trial.name.partition("-")[0]


def left_out_scores(trial: Trial, trials: Sequence[Trial]) -> Floats:
    scores = np.zeros(len(trial.task))
    for task in np.unique(trial.task).tolist():
        rows = trial.task == task
        scores[rows] = trial.scores[choose(trials, _corpus(trial), task)][rows]
    return scores


def at_default(data: Path, name: str, *, by_task: bool) -> Flags:
    """Which pairs the command lists."""
    folders, pairs = read_set(data, name, by_task=by_task)
    listed: set[frozenset[str]] = set()
    for folder in folders:
        with tempfile.TemporaryDirectory() as root:
            for file, content in folder.items():
                Path(root, file).write_bytes(content)
            listed |= {frozenset((pair.a, pair.b)) for pair in compare(root).pairs}
    return np.array([frozenset((a, b)) in listed for a, b, _, _ in pairs])


def peer_scores(data: Path, name: str) -> list[Floats]:
    """Under each of the peer's settings. It scores a pair alone, so folders make no difference."""
    from copydetect import CodeFingerprint, compare_files

    (files,), pairs = read_set(data, name, by_task=False)
    scores = []
    for gram in PEER_GRAMS:
        prints = {
            file: CodeFingerprint(file, gram, 1, fp=io.StringIO(content.decode()))
            for file, content in files.items()
        }
        shares = np.array([compare_files(prints[a], prints[b])[1] for a, b, _, _ in pairs])
        scores += [shares.min(axis=1), shares.mean(axis=1), shares.max(axis=1)]
    return scores


def beside_peer(listed: Flags, copied: Flags, peer: Sequence[Floats]) -> list[str]:
    true, false = int(listed[copied].sum()), int(listed[~copied].sum())
    found = (np.array(at_most(each.tolist(), (~copied).tolist(), false))[copied].sum() for each in peer)
    return [
        f"{max(roc_auc(each, copied) for each in peer):.3f}",
        f"{true} of {copied.sum()}",
        f"{false} of {(~copied).sum()}",
        f"{true / max(true + false, 1):.2f}",
        str(max(found)),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description="Score reuse compare on labelled pairs of programs.")
    parser.add_argument("data", type=Path, nargs="?", default=DATA / "code")
    data = parser.parse_args().data
    rows, peer = [], {name: peer_scores(data, name) for name in SETS}
    for by_task, folders in ((True, "one a task"), (False, "one for all")):
        trials = [try_settings(data, name, by_task=by_task) for name in SETS]
        print(f"Best on all tasks, with folders {folders}: {choose(trials)}")
        for each in trials:
            left_out, shipped = left_out_scores(each, trials), each.scores[SCORING]
            aucs = [f"{roc_auc(scores, each.copied):.3f}" for scores in (left_out, shipped)]
            listed = at_default(data, each.name, by_task=by_task)
            rows.append([each.name, folders, *aucs, *beside_peer(listed, each.copied, peer[each.name])])
    heads = ["set", "folders", "ROC-AUC, task left out", "as shipped", "the peer's"]
    table(
        f"Labelled copies, listed at {CompareOptions.min_score} or more",
        [*heads, "copies listed", "others listed", "precision", "copies that the peer lists"],
        rows,
    )


if __name__ == "__main__":
    main()
