"""How well rings are found: `python -m benchmarks.rings [edges shuffles planted bursts weakened bids]`.

Needs the logs in ../shared/data/coordination.
"""

import argparse
import csv
import gzip
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from benchmarks.measure import DATA, table
from firsthand.commands.rings.model import Events, Settings
from firsthand.commands.rings.ties import as_events, find_ties, validated_pairs
from firsthand.stats import permute_times

LOGS = ("ru_retweets", "de_urls")
WINDOW_S = 60


def read(name: str) -> list[dict[str, str]]:
    with gzip.open(DATA / "coordination" / f"{name}.csv.gz", "rt") as file:
        return list(csv.DictReader(file))


@cache
def log(name: str) -> list[tuple[str, float, str]]:
    return [(row["author"], float(row["time"]), row["object"]) for row in read(f"{name}.events")]


@cache
def times_by_object(name: str) -> list[tuple[str, list[float]]]:
    times: dict[str, list[float]] = {}
    for _, time, thing in log(name):
        times.setdefault(thing, []).append(time)
    return sorted(times.items())


@dataclass(frozen=True, slots=True)
class Plant:
    """A ring of new accounts. Each shares as many random objects again, at unrelated times."""

    objects: int = 20
    share: float = 0.7
    jitter: float = 1  # in windows
    least_shares: int = 1  # of the real objects, which are otherwise drawn evenly
    by_popularity: bool = False
    on_a_real_share: bool = False  # or at random, from the first share to a day after the last


def planted(name: str, size: int, plant: Plant, seed: int) -> tuple[Events, set[str]]:
    random = np.random.default_rng([seed, size])
    real = times_by_object(name)
    counts = np.array([len(times) for _, times in real])
    odds = (counts >= plant.least_shares) * (counts if plant.by_popularity else 1)

    def moment(index: int) -> float:
        times = real[index][1]
        return random.choice(times) if plant.on_a_real_share else random.uniform(times[0], times[-1] + 86_400)

    chosen = random.choice(len(real), plant.objects, replace=False, p=odds / odds.sum())
    starts = {index: moment(index) for index in chosen}
    rows, members = list(log(name)), [f"planted {number}" for number in range(size)]
    each = round(plant.share * plant.objects)
    for member in members:
        for index in random.choice(chosen, each, replace=False):
            rows.append((member, starts[index] + random.uniform(0, plant.jitter * WINDOW_S), real[index][0]))
        rows += [(member, moment(index), real[index][0]) for index in random.choice(len(real), each)]
    return as_events(rows), set(members)


def recovery(name: str, size: int, plant: Plant, seed: int) -> tuple[float | None, float]:
    """Precision and recall of the one ring that holds most of the planted members."""
    events, members = planted(name, size, plant, seed)
    rings = [set(ring.members) for ring in find_ties(events, Settings(WINDOW_S)).rings]
    best = max(rings, key=lambda ring: len(ring & members), default=set())
    hits = len(best & members)
    return hits / len(best) if hits else None, hits / size


def recoveries(title: str, plants: dict[str, Plant], sizes: tuple[int, ...], seeds: range) -> None:
    def cell(name: str, size: int, plant: Plant) -> str:
        precisions, recalls = zip(*(recovery(name, size, plant, seed) for seed in seeds), strict=True)
        found = [value for value in precisions if value is not None]
        return f"{f'{np.mean(found):.2f}' if found else '-'} / {np.mean(recalls):.2f}"

    table(
        f"{title}: mean precision (of rings found) / recall, {len(seeds)} seeds",
        ["ring", "log", *(f"{size} members" for size in sizes)],
        (
            [label, name, *(cell(name, size, plant) for size in sizes)]
            for label, plant in plants.items()
            for name in LOGS
        ),
    )


def planted_rings(seeds: range) -> None:
    kinds = {
        "any object": Plant(),
        "objects by popularity": Plant(by_popularity=True),
        "objects with 20 shares or more": Plant(least_shares=20),
    }
    kinds |= {f"{label}, on a real share": replace(p, on_a_real_share=True) for label, p in kinds.items()}
    recoveries("Planted rings", kinds, (5, 10, 30), seeds)


@dataclass(frozen=True, slots=True)
class Bursts:
    """Rings of new accounts that post one text, each ring in a burst of its own on each of several days."""

    days: int = 5
    share: float = 1  # of the bursts that a member joins
    outsiders: int = 0  # who post the text once, at unrelated times
    rings: int = 1


def with_bursts(name: str, size: int, plant: Bursts, seed: int) -> tuple[Events, set[str]]:
    random = np.random.default_rng([seed, size])
    rows, members = list(log(name)), set()
    start = rows[0][1]
    for ring in range(plant.rings):
        bursts = start + 86_400 * (random.choice(14, plant.days, replace=False) + random.random(plant.days))
        for member in (f"planted {ring} {number}" for number in range(size)):
            members.add(member)
            joined = random.choice(bursts, round(plant.share * plant.days), replace=False)
            rows += [(member, burst + random.uniform(0, WINDOW_S), "the text") for burst in joined]
    times = start + random.uniform(0, 14 * 86_400, plant.outsiders)
    rows += [(f"outsider {number}", time, "the text") for number, time in enumerate(times)]
    return as_events(rows), members


def bursts(seeds: range) -> None:
    """In the log that has no ring of its own, so any other account that is found is a false alarm."""
    plants = {
        "3 days, nobody else": Bursts(3),
        "3 days, 50 outsiders": Bursts(3, outsiders=50),
        "4 of 6 days, nobody else": Bursts(6, 2 / 3),
        "4 of 6 days, 50 outsiders": Bursts(6, 2 / 3, 50),
        "10 rings on one text, 3 days": Bursts(3, rings=10),
    }

    def found(events: Events, seed: int) -> set[str]:
        rings = find_ties(events, Settings(WINDOW_S, seed=seed), timing=False).rings
        return {member for ring in rings for member in ring.members}

    def cell(size: int, plant: Bursts) -> str:
        hits = flagged = planted = clean = 0
        for seed in seeds:
            events, members = with_bursts("ru_retweets", size, plant, seed)
            inside = found(events, seed)
            hits, flagged, planted = (
                hits + len(inside & members),
                flagged + len(inside),
                planted + len(members),
            )
            time = np.array(permute_times(events.time, events.object.tolist(), seed=seed))
            clean += not found(replace(events, time=time), seed)
        return f"{f'{hits / flagged:.2f}' if flagged else '-'} / {hits / planted:.2f} / {clean}"

    sizes = (5, 10, 30)
    table(
        f"One text in bursts: precision / recall / shuffles with no ring, {len(seeds)} seeds",
        ["ring", *(f"{size} members" for size in sizes)],
        ([label, *(cell(size, plant) for size in sizes)] for label, plant in plants.items()),
    )


def weakened(seeds: range) -> None:
    base = Plant(by_popularity=True)
    plants = {f"{count} objects": replace(base, objects=count) for count in (10, 5, 3)}
    plants |= {f"{share:.0%} of the objects": replace(base, share=share) for share in (0.4, 0.2)}
    plants |= {f"jitter of {count} windows": replace(base, jitter=count) for count in (3, 10, 30)}
    recoveries("Weakened rings, objects by popularity", plants, (5, 30), seeds)


def edges(_: range) -> None:
    def row(name: str, window_s: int, min_weight: int) -> list[str]:
        ties = find_ties(as_events(log(name)), Settings(window_s, min_weight))
        found, weight = ties.edges, ties.edges.weight
        authors = len(np.union1d(found.source, found.target))
        counts = (len(weight), authors, weight.sum(), weight.max(), ties.pairs_tested, len(ties.pairs))
        return [name, *(f"{n:,}" for n in (window_s, min_weight, *counts, len(ties.rings)))]

    header = "log,window s,min weight,edges,authors,sum of weights,max,pairs tested,validated,rings"
    rows = (row(name, window_s, weight) for name in LOGS for window_s in (10, 60) for weight in (1, 2))
    table("Edges, pairs and rings of the real logs", header.split(","), rows)


def shuffles(seeds: range) -> None:
    def row(name: str, window_s: int) -> list[str]:
        events = as_events(log(name))
        tries = range(seeds.start, seeds.start + 20)
        times = (np.array(permute_times(events.time, events.object.tolist(), seed=seed)) for seed in tries)
        clean = sum(not find_ties(replace(events, time=time), Settings(window_s)).rings for time in times)
        return [name, str(window_s), f"{clean} of 20"]

    rows = (row(name, window_s) for name in LOGS for window_s in (10, 60))
    table("Times shuffled inside each object", ["log", "window s", "shuffles with no ring"], rows)


def bids(_: range) -> None:
    from scipy.stats import mannwhitneyu

    def row(name: str) -> list[str]:
        events = as_events(log(name), timed=False)
        labels = {row["author"]: row["label"] == "1" for row in read(f"{name}.labels")}
        caught = np.array([labels[author] for author in events.authors])
        smallest = dict.fromkeys(events.authors, 1.0)
        for pair in reversed(validated_pairs(log(name), None, q=1)):
            smallest[pair.a] = smallest[pair.b] = pair.p
        rings = find_ties(events, Settings()).rings
        inside = [np.isin(events.authors, ring.members) for ring in rings]

        def auc(score: np.ndarray) -> str:
            return f"{mannwhitneyu(score[caught], score[~caught])[0] / caught.sum() / (~caught).sum():.2f}"

        def matched(flagged: np.ndarray) -> str:
            return f"{caught[flagged].mean():.2f} / {flagged[caught].mean():.2f}" if flagged.any() else "none"

        none = np.zeros(len(caught), bool)
        scores = (np.bincount(events.author), -np.array(list(smallest.values())))
        flags = (np.any([none, *inside], axis=0), [*inside, none][0])
        return [name, *map(auc, scores), str(len(rings)), *map(matched, flags)]

    header = "set,bid count AUC,smallest p AUC,rings,any ring precision / recall,first ring alone"
    table("Bids, without times", header.split(","), map(row, ("turin", "ohio_milk", "brazil_oil")))


PARTS = {
    "edges": edges,
    "shuffles": shuffles,
    "planted": planted_rings,
    "bursts": bursts,
    "weakened": weakened,
    "bids": bids,
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure how well rings are found.")
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--first-seed", type=int, default=1000, help="the method was developed on lower ones")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    for part in args.parts or PARTS:
        PARTS[part](range(args.first_seed, args.first_seed + args.seeds))


if __name__ == "__main__":
    main()
