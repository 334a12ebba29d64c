"""How many false claims `falsify --corpus` catches, how many true ones it hits, and its weights' fit.

Run with `python -m benchmarks.refute [--sample N] [--cache FILE] [--model NAME] [--no-peer]`: about half an
hour on one core. Every claim takes the command's own way, at the default budgets: split, searched, read by
the local model, given a verdict.
"""

import argparse
import hashlib
import sqlite3
import tempfile
from contextlib import closing
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from benchmarks.cached_model import CachedModel
from benchmarks.measure import DATA, at_most, table
from benchmarks.support import FOLDS, REPEATS, load
from firsthand.commands.falsify.challenge import WEIGHTS, read
from firsthand.commands.falsify.judges import LocalChallenger, SimilarityModel
from firsthand.commands.falsify.model import Target, Verdict
from firsthand.commands.falsify.panel import Panel, challenge
from firsthand.commands.falsify.plan import Budget, plan
from firsthand.commands.falsify.search import open_searcher
from firsthand.model import no_progress
from firsthand.models.entailment import DEFAULT_MODEL
from firsthand.text.words import words
from firsthand.web.session import Web
from firsthand.web.settings import WebSettings

SETS = {"scifact": "SciFact", "climate": "Climate-FEVER"}
MAX_TRUE_HIT = {"scifact": 0.05, "climate": 0.07}


@dataclass(frozen=True)
class Case:
    set: str
    text: str
    false: bool
    verdicts: set
    readings: list
    cpu_s: float

    def margin(self, weights):
        return max((one.margin(weights) for one in self.readings), default=-np.inf)


def run(name, sample, model, web):
    rows = [row for row in load(f"refute/{name}-claims") if row["label"] in ("refuted", "supported")]
    rows = sorted(rows, key=lambda row: hashlib.sha256(row["claim"].encode()).digest())[:sample]
    corpus = DATA / "refute" / f"{name}-corpus.jsonl.gz"
    searcher = open_searcher(corpus=corpus, searxng_url=None, brave_key=None, web=web)
    panel, similarity = Panel([LocalChallenger(model)]), SimilarityModel()
    for row in rows:
        started = model.cpu_s()
        claims = plan([Target(str(row["id"]), row["claim"])], Budget())
        verdicts = {one.verdict for one in challenge(claims, panel, searcher, web, no_progress)}
        cpu_s = model.cpu_s() - started
        readings = [
            reading
            for claim, search in zip(claims, searcher.search(claims), strict=True)
            for reading in read(claim.text, search.hits, model.scores, similarity.similarities)
        ]
        yield Case(name, row["claim"], row["label"] == "refuted", verdicts, readings, cpu_s)


def fit(cases):
    """Logistic regression on each claim's most contrary passage, with the bar set by `MAX_TRUE_HIT`."""
    open_to = [[one.features for one in case.readings if one.features] for case in cases]
    kept = [(rows, case.false) for rows, case in zip(open_to, cases, strict=True) if rows]
    widest = max(len(rows) for rows, _ in kept)
    features = np.array([rows + rows[:1] * (widest - len(rows)) for rows, _ in kept])
    real = np.array([np.arange(widest) < len(rows) for rows, _ in kept])
    false, spread = np.array([false for _, false in kept]), features[real].var(axis=0)

    def loss(weights):
        best = logsumexp(2 * features @ weights, b=real, axis=1) / 2  # a smooth maximum
        return (np.logaddexp(0, best) - false * best).sum() + spread @ weights**2

    weights = minimize(loss, np.zeros(len(WEIGHTS))).x
    bars = []
    for name, share in MAX_TRUE_HIT.items():
        true = sorted((c.margin(weights) for c in cases if c.set == name and not c.false), reverse=True)
        allowed = int(share * len(true))
        bars.append(np.mean(true[max(0, allowed - 1) : allowed + 1]))  # between the last hit and the next
    weights[0] -= max(bars)
    return weights


def cross_validate(cases):
    """For each claim, the share of repeats in which weights fitted without it hit it."""
    hit = np.zeros(len(cases))
    for seed in range(REPEATS):
        folds = np.random.default_rng(seed).permutation(len(cases)) % FOLDS
        for fold in range(FOLDS):
            weights = fit([case for case, of in zip(cases, folds, strict=True) if of != fold])
            hit += (folds == fold) & np.array([case.margin(weights) >= 0 for case in cases])
    return hit / REPEATS


def peer(name, cases, model):
    """The same model's chance of a contradiction, on the one row of the corpus that BM25 ranks first."""
    texts = [f"{row['title']}. {row['content']}" for row in load(f"refute/{name}-corpus")]
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute("CREATE VIRTUAL TABLE texts USING fts5(text, tokenize=porter)")
        index.executemany("INSERT INTO texts VALUES (?)", zip(texts))
        for case in cases:
            query = " OR ".join(f'"{word}"' for word in words(case.text))
            top = index.execute("SELECT text FROM texts(?) ORDER BY rank LIMIT 1", (query,))
            chances = model.scores([(text, case.text) for (text,) in top])
            yield max((contradiction for _, _, contradiction in chances), default=0)


def rates(cases, hit):
    false, hit = np.array([case.false for case in cases]), np.array(hit)
    return [f"{hit[rows].mean():.1%} of {rows.sum()}" for rows in (false, ~false)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, metavar="N", help="claims of each set; always the same ones")
    parser.add_argument("--cache", type=Path, metavar="FILE", help="keep the model's scores here")
    parser.add_argument("--model", default=DEFAULT_MODEL, metavar="NAME")
    parser.add_argument("--no-peer", action="store_true", help="leave out the peer, which is slow")
    options = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as folder, Web(WebSettings(offline=True)) as web:
        model = CachedModel(options.cache or Path(folder) / "scores.jsonl", options.model)
        cases = [case for name in SETS for case in run(name, options.sample, model, web)]
        held_out = cross_validate(cases)
        for name, title in SETS.items():
            own = [case for case in cases if case.set == name]
            adverse = [bool(case.verdicts & {Verdict.WEAKENED, Verdict.FALSIFIED}) for case in own]
            cost = f"{np.mean([case.cpu_s for case in own]):.2f}"
            rows += [
                [title, "weakened or falsified", *rates(own, adverse), cost],
                [
                    title,
                    "the same, cross-validated",
                    *rates(own, held_out[[c.set == name for c in cases]]),
                    "",
                ],
                [title, "falsified", *rates(own, [Verdict.FALSIFIED in case.verdicts for case in own]), ""],
            ]
            if not options.no_peer:
                started, true = model.cpu_s(), [not case.false for case in own]
                hit = at_most(list(peer(name, own, model)), true, sum(compress(adverse, true)))
                cost = f"{(model.cpu_s() - started) / len(own):.2f}"
                rows.append(
                    [title, "the model on BM25's top row, hitting no more true", *rates(own, hit), cost]
                )
    table("Evidence against", ["set", "verdict", "false claims", "true claims", "CPU s a claim"], rows)
    print(f"Fitted on everything: WEIGHTS = {tuple(fit(cases).round(3).tolist())}")


if __name__ == "__main__":
    main()
