"""How well the model judge agrees with the labels of four sets, beside simpler judges.

Run with `python -m benchmarks.support [SET...] [--cache FILE] [--model NAME]`: about 15 CPU minutes in all.
"""

import argparse
import gzip
import json
import re
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.cached_model import CachedModel
from benchmarks.measure import DATA, at_most, table
from firsthand.commands.check.judges.one_by_one import OneByOne
from firsthand.commands.check.readers.reader import read_report
from firsthand.commands.check.run import gather as gather_evidence
from firsthand.commands.check.setup import web_settings
from firsthand.commands.check.statuses.rule import conclude
from firsthand.commands.check.support import by_meaning
from firsthand.commands.check.support.candidate import Candidate, gather
from firsthand.commands.check.support.judging import Question
from firsthand.model import no_progress
from firsthand.models.entailment import DEFAULT_MODEL
from firsthand.shared_options import OpeningPages
from firsthand.web.session import Web

THRESHOLDS = (by_meaning.ENTAILED, 0.7, 0.8, 0.9, 0.95)
FOLDS, REPEATS = 5, 10


def load(name):
    with gzip.open(DATA / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def question(claim, page):
    first = page.partition("\n")[0]
    return Question(claim, page, first.removeprefix("TITLE: ") if first.startswith("TITLE: ") else "")


def labelled(name):
    return [
        (question(row["claim"], row["page"]), row["label"] == "supported") for row in load(f"support/{name}")
    ]


def distortions():
    rows = load("support/distortions")
    return [(question(row[twin], row["page"]), twin == "true") for row in rows for twin in ("true", "false")]


CLAIM_SETS = {
    "distortions": distortions,
    "wice": partial(labelled, "wice"),
    "expertqa": partial(labelled, "expertqa"),
}


def balanced_accuracy(said, true):
    return 50 * (said[true].mean() + 1 - said[~true].mean())


def cross_validated(values, true, cuts):
    """What passes when each fold is cut where the other folds do best."""
    for seed in range(REPEATS):
        folds = np.random.default_rng(seed).permutation(len(true)) % FOLDS
        said = np.zeros(len(true), bool)
        for fold in range(FOLDS):
            rest = folds != fold
            cut = max(cuts, key=lambda cut: balanced_accuracy(values[rest] >= cut, true[rest]))
            said[~rest] = values[~rest] >= cut
        yield said


def score_claims(name, model, every):
    questions, labels = zip(*CLAIM_SETS[name]()[::every], strict=True)
    true = np.array(labels)
    answers = [by_meaning.judge_meaning(each, model.scores) for each in questions]
    scores = np.array([answer.score if answer.support == "supported" else 0 for answer in answers])
    coverage = np.array([e.coverage if isinstance(e := gather(q), Candidate) else 0 for q in questions])
    runs = {
        "as shipped": [scores > 0],
        "its threshold cross-validated": list(cross_validated(scores, true, THRESHOLDS)),
        "word coverage alone, cross-validated": list(cross_validated(coverage, true, np.unique(coverage))),
        "word coverage alone, passing no more others": [
            np.array(at_most(coverage.tolist(), (~true).tolist(), int((scores[~true] > 0).sum())))
        ],
    }
    for judge, repeats in runs.items():
        counts = [(said[true].sum(), said[~true].sum(), balanced_accuracy(said, true)) for said in repeats]
        right, wrong, accuracy = np.mean(counts, axis=0)
        yield [
            name,
            judge,
            f"{right:.0f} of {true.sum()}",
            f"{wrong:.0f} of {(~true).sum()}",
            f"{accuracy:.1f}",
        ]


def letters(text):
    return re.sub(r"[\W_]", "", text.lower())


def score_audits(model):
    """For each label, the sentences that pass; for `uncited`, those that are listed as that."""
    judge = OneByOne("the model", partial(by_meaning.judge_meaning, scores=model.scores))
    found, labels = Counter(), Counter()
    for key in sorted((DATA / "audits").glob("*/labels.jsonl")):
        report = read_report(next(key.parent.glob("report.*")))
        with Web(
            web_settings(OpeningPages(archive=key.with_name("pages.warc"), offline=True, cache=False))
        ) as web:
            checked = conclude(gather_evidence(report, web, judge, "", no_progress))
        passed = [claim.text for claim in checked.claims if claim.status in ("single-source", "verified")]
        for row in map(json.loads, key.read_text(encoding="utf-8").splitlines()):
            among = [each.text for each in checked.uncited] if row["label"] == "uncited" else passed
            found[row["label"]] += any(letters(row["phrase"]) in letters(text) for text in among)
            labels[row["label"]] += 1
    return [f"{found[label]} of {labels[label]}" for label in ("supported", "unsupported", "uncited")]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", help=f"any of audits, {', '.join(CLAIM_SETS)}; all by default")
    parser.add_argument("--cache", type=Path, metavar="FILE", help="keep the model's scores here")
    parser.add_argument("--model", default=DEFAULT_MODEL, metavar="NAME")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="judge only every Nth single claim")
    options = parser.parse_args()
    model = CachedModel(options.cache or Path(tempfile.mkdtemp()) / "scores.jsonl", options.model)
    if not options.sets or "audits" in options.sets:
        header = ["supported sentences that pass", "unsupported ones that pass", "uncited ones listed"]
        table("Real reports", header, [score_audits(model)])
    names = [name for name in CLAIM_SETS if name in (options.sets or CLAIM_SETS)]
    header = ["set", "judge", "true claims that pass", "others that pass", "balanced accuracy"]
    table(
        "Single claims", header, (row for name in names for row in score_claims(name, model, options.every))
    )


if __name__ == "__main__":
    main()
