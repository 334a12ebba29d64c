"""`reuse compare`: the pairs of files in a folder that share code."""

import os
from collections import Counter, deque
from collections.abc import Collection, Iterator

from firsthand.commands.reuse.code.fingerprinting import MAX_BYTES, as_text, is_code, map_files, profile_file
from firsthand.commands.reuse.code.folders import named_folder, read_file, walk
from firsthand.commands.reuse.code.git import shown
from firsthand.commands.reuse.comparing import Comparison, Profile, find_pairs
from firsthand.commands.reuse.fingerprints import Skip
from firsthand.commands.reuse.options import CompareOptions
from firsthand.options import with_keywords


def run_compare(options: CompareOptions) -> Comparison:
    """Score the pairs of files in a folder.

    Args:
        folder: The files in it, at any depth, are compared as they are now.
    """
    root, min_score, progress = named_folder(options.folder), options.min_score, options.progress
    skipped: Counter[str] = Counter()
    paths = list(walk(root, skipped))
    names: deque[str] = deque()

    def contents() -> Iterator[tuple[str, bytes]]:
        for done, path in enumerate(paths):
            progress("reading code", done, len(paths))
            data = read_file(f"{root}/{path}", MAX_BYTES) if is_code(path) else "not code"
            if isinstance(data, str):
                skipped[data] += 1
            else:
                names.append(shown(path))
                yield path, data

    files: dict[str, Profile] = {}
    for found in map_files(profile_file, contents()):
        name = names.popleft()
        if isinstance(found, Skip):
            skipped[found.reason] += 1
        elif len(found.anchor):
            files[name] = found
        else:
            skipped["too short"] += 1
    pairs = find_pairs(files, min_score, progress)
    paired = {name for pair in pairs for name in (pair.a, pair.b)}
    aside = Counter(each.mark for name, each in files.items() if each.mark and name not in paired)
    return Comparison(pairs, len(files) - aside.total(), dict(sorted((skipped + aside).items())), min_score)


compare = with_keywords("compare", CompareOptions, run_compare)


def texts(folder: str | os.PathLike[str], names: Collection[str]) -> dict[str, str]:
    """By the name that a pair gives it. A file that can no longer be read is left out."""
    root = named_folder(folder)
    paths = {shown(path): path for path in walk(root, Counter())}
    read = ((name, read_file(f"{root}/{paths[name]}", MAX_BYTES)) for name in names if name in paths)
    return {name: as_text(data) for name, data in read if isinstance(data, bytes)}
