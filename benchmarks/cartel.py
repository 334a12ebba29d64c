"""How often `compare_periods` finds a cartel planted among 50 random voters, and how often it cries wolf.

Run as `python -m benchmarks.cartel [SEEDS [HARDER_SEEDS]]`. The two periods' backgrounds are drawn
independently unless a row says otherwise. A cartel is found when one flagged group holds at least 80% of
it and is at least 80% made of it.
"""

import sys
from collections import Counter
from itertools import permutations

import numpy as np

from firsthand.commands.rings.model import Edges, Events, Settings
from firsthand.commands.rings.periods import compare_periods
from firsthand.commands.rings.ties import find_ties
from firsthand.stats import wilson_interval

NODES = 50
NAMES = [f"n{node:02}" for node in range(NODES)]
MATCH = 0.8
DAY_S = 86_400


def clean(rng, draws=3):
    return Counter((a, b) for a in range(NODES) for b in rng.integers(NODES, size=draws).tolist() if a != b)


def choose(rng, size):
    return rng.choice(NODES, size, replace=False).tolist()


def ties(rng, members, weight=1, chance=1.0):
    return Counter({pair: weight for pair in permutations(members, 2) if rng.random() < chance})


def edges(graph):
    source, target, weight = np.array([(*pair, graph[pair]) for pair in sorted(graph)]).T
    return Edges(NAMES, source, target, weight)


def planted(rng, size=5, weight=1, chance=1.0, same_background=False):
    before, members = clean(rng), choose(rng, size)
    return before, (before if same_background else clean(rng)) + ties(rng, members, weight, chance), [members]


def decoys(rng):
    before, after, [members] = planted(rng)
    return before, after + Counter((a, b) for a in members for b in choose(rng, 4) if a != b), [members]


def rotating(rng):
    members = choose(rng, 8)
    shifts = (ties(rng, rng.choice(members, 4, replace=False).tolist()) for _ in range(4))
    return clean(rng), sum(shifts, clean(rng)), [members]


def two_groups(rng):
    members = choose(rng, 10)
    after = clean(rng) + ties(rng, members[:5], 2) + ties(rng, members[5:])
    return clean(rng), after, [members[:5], members[5:]]


def honest(rng, already_there):
    members = choose(rng, 10)
    before = clean(rng) + ties(rng, members, chance=0.6 if already_there else 0)
    return before, clean(rng) + ties(rng, members, chance=0.6), []


def busy(rng):
    [hub] = choose(rng, 1)
    return clean(rng), clean(rng) + Counter((hub, b) for b in choose(rng, 40) if b != hub), []


MAIN = {
    "cartel of 5, weight 1, added to the same graph": lambda rng: planted(rng, same_background=True),
    "cartel of 5, weight 1": planted,
    "no cartel": lambda rng: (clean(rng), clean(rng), []),
}
HARDER = {
    "smoke test: weight 10": lambda rng: planted(rng, weight=10),
    "thin: 15 members, 30% of pairs": lambda rng: planted(rng, 15, chance=0.3),
    "4 decoy edges a member": decoys,
    "rotating: 4 shifts of 4 out of 8": rotating,
    "two groups, weights 2 and 1": two_groups,
    "honest dense group in both periods": lambda rng: honest(rng, True),
    "honest dense group, new": lambda rng: honest(rng, False),
    "no cartel, volume doubles": lambda rng: (clean(rng), clean(rng, 6), []),
    "no cartel, volume halves": lambda rng: (clean(rng, 6), clean(rng), []),
    "no cartel, one busy account": busy,
}


def rate(k, n):
    low, high = wilson_interval(k, n)
    return f"{k}/{n} ({low:.1%} to {high:.1%})"


def best_match(members, groups):
    """Precision and recall of the group that is most like the planted one."""
    truth = {NAMES[member] for member in members}
    shared = [(len(truth & set(group.members)), len(group.members)) for group in groups]
    return max(((k / size, k / len(truth)) for k, size in shared), key=min, default=(0, 0))


def report(name, results):
    """One row, from each seed's flagged groups and planted groups."""
    flagged, failed, matches = 0, [], []
    for seed, (groups, truth) in enumerate(results):
        scores = [best_match(members, groups) for members in truth]
        flagged += bool(groups)
        matches += scores if groups else []
        if min(map(min, scores)) < MATCH if truth else groups:
            failed.append(seed)
    n = seed + 1
    found = rate(n - len(failed), n) if truth else ""
    quality = "{:.2f}, {:.2f}".format(*np.mean(matches, axis=0)) if matches else ""
    seeds = " ".join(map(str, failed[:40])) + (" ..." if len(failed) > 40 else "")
    print(f"| {name} | {rate(flagged, n)} | {found} | {quality} | {seeds} |", flush=True)


def compared(scenario, seed):
    before, after, truth = scenario(np.random.default_rng([seed, 1]))
    return compare_periods(edges(before), edges(after), seed=seed).groups, truth


def periods_until_found(seed):
    """Slow formation: the cartel adds 2 of its 20 edges each period, against one fixed baseline."""
    rng = np.random.default_rng([seed, 1])
    before, members = edges(clean(rng)), choose(rng, 5)
    pairs = [tuple(pair) for pair in rng.permutation(list(permutations(members, 2))).tolist()]
    for period in range(1, 11):
        change = compare_periods(before, edges(clean(rng) + Counter(pairs[: 2 * period])), seed=seed)
        if min(best_match(members, change.groups)) >= MATCH:
            return period
    return None


def same_timing(seed):
    """No votes at all: 5 authors touch 20 objects within a minute of each other, among 50 who do not."""
    rng = np.random.default_rng([seed, 1])
    members, moments = choose(rng, 5), rng.uniform(0, DAY_S, 40)
    author, object_ = np.nonzero(rng.random((NODES, 40)) < 0.3)
    author, object_ = np.r_[author, np.repeat(members, 20)], np.r_[object_, np.tile(np.arange(20), 5)]
    time = moments[object_] + np.r_[rng.uniform(0, DAY_S, len(author) - 100), rng.uniform(0, 60, 100)]
    events = Events(NAMES, [f"o{number:02}" for number in range(40)], author, object_, time)
    return find_ties(events, Settings(seed=seed)).rings, [members]


def main(seeds=1000, harder_seeds=50):
    print("| scenario | flagged (95% interval) | found | precision, recall when flagged | failed seeds |")
    print("| --- | --- | --- | --- | --- |")
    for scenarios, count in ((MAIN, seeds), (HARDER, harder_seeds)):
        for name, scenario in scenarios.items():
            report(name, (compared(scenario, seed) for seed in range(count)))
    report("same timing, no edges (ring finder)", map(same_timing, range(harder_seeds)))
    waits = [wait for seed in range(harder_seeds) if (wait := periods_until_found(seed))]
    print(f"\nSlow formation over 10 periods: found {rate(len(waits), harder_seeds)}")
    print(f"Periods until found: median {np.median(waits):g}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
