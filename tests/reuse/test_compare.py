import math
import random
from collections import Counter
from itertools import combinations

import pytest

from benchmarks import copies
from firsthand.commands.reuse import comparing
from firsthand.commands.reuse.code.fingerprinting import profile_file
from firsthand.commands.reuse.run.compare import compare
from firsthand.errors import InputError


def function(seed, name="work", value="x"):
    """Six lines that differ with the seed."""
    pick = random.Random(seed).choice
    lines = (
        f"    {value} = {value} {pick('+-*/%&|^')} {pick(range(50))} "
        f"{pick('+-*/')} f({value}[{pick(range(9))}])\n"
        for _ in range(5)
    )
    return f"def {name}({value}):\n{''.join(lines)}"


def folder(path, **files):
    for name, text in files.items():
        (path / f"{name}.py").write_text(text)
    return path


def test_a_renamed_copy_scores_one_and_shows_its_lines(tmp_path):
    folder(tmp_path, a=function(1), b="# mine\nimport os\n" + function(1, "job", "total"), c=function(2))
    [pair] = compare(tmp_path).pairs
    [passage] = pair.passages
    assert (pair.a, pair.b, pair.score) == ("a.py", "b.py", 1)
    assert (passage.origin_lines, passage.consumer_lines) == ((1, 6), (3, 8))
    assert (passage.origin_function, passage.consumer_function) == ("work", "job")


def test_no_least_score_finds_one_function_in_a_large_file(tmp_path):
    large = [function(seed, f"f{seed}") for seed in range(60)]
    folder(tmp_path, large="".join(large), small=function(40, "mine", "y"))
    assert compare(tmp_path).pairs == ()
    [pair] = compare(tmp_path, min_score=0).pairs
    assert [passage.origin_function for passage in pair.passages] == ["f40"]


def test_padding_that_is_never_called_hides_little(tmp_path):
    program = function(1) + "def main():\n    work(1)\n"
    padding = "".join(function(seed, f"pad{seed}") for seed in range(2, 6))
    calls = "".join(f"    pad{seed}(1)\n" for seed in range(2, 6))
    folder(tmp_path, a=program, padded=program + padding, used=program + calls + padding)
    scores = {pair.b: pair.score for pair in compare(tmp_path, min_score=0).pairs if pair.a == "a.py"}
    assert scores["padded.py"] > 0.8 > 0.7 > scores["used.py"]


def test_a_crowd_of_copies_is_found_whole(tmp_path):
    pairs = compare(folder(tmp_path, **{f"n{n}": function(1) for n in range(140)})).pairs
    assert len(pairs) == math.comb(140, 2)


@pytest.mark.parametrize("min_score", [0, 0.4, 0.6, 0.9])
def test_the_index_gives_what_all_against_all_would(min_score, monkeypatch):
    monkeypatch.setattr(comparing, "_ROWS", 2)
    monkeypatch.setattr(comparing, "_CELLS", 500)
    draw = random.Random(0)
    texts = ("".join(map(function, draw.sample(range(12), draw.randint(1, 5)))) for _ in range(40))
    files = {f"{n:02}": profile_file("a.py", text.encode()) for n, text in enumerate(texts)}

    def overlaps(view, lean):
        bags = {name: set(getattr(file, view).hash.tolist()) for name, file in files.items()}
        holders = Counter(each for bag in bags.values() for each in bag)

        def weight(bag):
            return sum(math.log((len(files) + 1) / holders[each]) for each in bag)

        def overlap(a, b):
            lighter, heavier = sorted((weight(a), weight(b)))
            return weight(a & b) / (lighter**lean * heavier ** (1 - lean))

        return {(a, b): overlap(bags[a], bags[b]) for a, b in combinations(bags, 2)}

    runs, style = overlaps("runs", 0.75), overlaps("style", 0.5)
    scores = {pair: round(math.cbrt(runs[pair] * style[pair]), 4) for pair in runs if runs[pair]}
    expected = {pair: score for pair, score in scores.items() if score >= min_score}
    assert expected
    assert {(p.a, p.b): p.score for p in comparing.find_pairs(files, min_score)} == pytest.approx(expected)


def test_what_was_not_compared_is_counted(tmp_path):
    folder(tmp_path, a=function(1), empty="", binary="\0")
    (tmp_path / "notes.txt").write_text("words")
    (tmp_path / "link.py").symlink_to(tmp_path / "a.py")
    result = compare(tmp_path)
    assert (result.files, result.pairs) == (1, ())
    assert result.skipped == {"binary": 1, "not code": 1, "symbolic link": 1, "too short": 1}


def test_files_with_nothing_in_common_make_no_pair(tmp_path):
    assert (
        compare(
            folder(tmp_path, a="x = 1 + 2 + 3 + 4 + 5 + 6", b="assert not (y or 'b') is None and z[0] in w"),
            min_score=0,
        ).pairs
        == ()
    )


@pytest.mark.parametrize("min_score", [-0.1, 50, math.nan])
def test_a_score_out_of_range_is_refused(tmp_path, min_score):
    with pytest.raises(InputError, match="`min_score` cannot be"):
        compare(tmp_path, min_score=min_score)


def test_too_many_pairs_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(comparing, "MAX_PAIRS", 2)
    with pytest.raises(InputError, match="more than 2 pairs"):
        compare(folder(tmp_path, a=function(1), b=function(1), c=function(1)))


def test_labelled_copies_rank_above_the_peers_with_settings_chosen_on_other_tasks(data):
    best_peer = {"irplag": 0.73, "conplag-raw": 0.91, "conplag-clean": 0.95}
    trials = [copies.try_settings(data / "code", name, by_task=True) for name in copies.SETS]
    for trial in trials:
        assert copies.roc_auc(copies.left_out_scores(trial, trials), trial.copied) > best_peer[trial.name]
