"""How often a scan finds a real function that was renamed, reformatted and moved into a large file.

Run as `python -m benchmarks.moved_functions`. Functions are drawn at random from the packages of
`benchmarks.known_copies`. Each gets new names, is printed afresh from its syntax tree, and is appended to
the `utils.py` of requests. It is found if a passage names it. Sizes are counted by Python's own tokenizer,
without docstrings, commas and braces, so that they do not depend on what is measured.
"""

import ast
import builtins
import io
import random
import tokenize
from collections import defaultdict

from benchmarks.known_copies import UNRELATED, unpacked
from benchmarks.measure import table
from firsthand.commands.reuse.code.fingerprinting import print_file
from firsthand.commands.reuse.edges import find_edges
from firsthand.commands.reuse.fingerprints import Prints
from firsthand.commands.reuse.model import Repository, Sighting

BANDS = {"40-59": range(40, 60), "60-99": range(60, 100), "100 or more": range(100, 10**6)}
A_PACKAGE = 5  # functions of each band
KEPT = {*dir(builtins), "self"}


def disguised(function):
    for node in ast.walk(function):
        if isinstance(node, ast.Name) and node.id not in KEPT:
            node.id = f"z{node.id}"
        elif isinstance(node, ast.arg) and node.arg not in KEPT:
            node.arg = f"z{node.arg}"
    if ast.get_docstring(function):
        del function.body[0]
    function.name, function.decorator_list = "moved", []
    return ast.unparse(function) + "\n"


def size(text):
    tokens = tokenize.generate_tokens(io.StringIO(text).readline)
    return sum(token.string.strip() not in ("", ",", "{", "}") for token in tokens)


def drawn(paths, draw):
    """At most one function of each band from a file."""
    found = defaultdict(list)
    for path in draw.sample(paths, len(paths)):
        body = ast.parse(path.read_bytes()).body
        body += [node for each in body if isinstance(each, ast.ClassDef) for node in each.body]
        functions = [node for node in body if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)]
        texts = [(size(text), text) for text in map(disguised, draw.sample(functions, len(functions))[:12])]
        for band, sizes in BANDS.items():
            found[band] += [text for tokens, text in texts if tokens in sizes][:1]
        if all(len(texts) >= A_PACKAGE for texts in found.values()):
            break
    return [(band, text) for band, texts in found.items() for text in texts[:A_PACKAGE]]


def main():
    large = (unpacked("requests==2.31.0") / "requests" / "utils.py").read_text()
    draw, results = random.Random(1), defaultdict(list)
    for folder in map(unpacked, UNRELATED["first"].split()):
        paths = sorted(folder.rglob("*.py"))
        read = {path: str(path.relative_to(folder)) for path in paths}
        files = [
            (Sighting("origin", name, name), prints)
            for path, name in read.items()
            if isinstance(prints := print_file(name, path.read_bytes()), Prints) and not prints.mark
        ]
        for band, text in drawn(paths, draw):
            copy = Sighting("taker", "utils.py", ""), print_file("utils.py", f"{large}\n{text}".encode())
            edges = find_edges([Repository("origin"), Repository("taker")], [*files, copy])
            passages = [passage for edge in edges for match in edge.matches for passage in match.passages]
            results[band].append(any("moved" in (p.origin_function, p.consumer_function) for p in passages))
    rows = [[band, f"{sum(results[band])} of {len(results[band])}"] for band in BANDS]
    table("Functions renamed, reformatted and moved", ["tokens", "found"], rows)


if __name__ == "__main__":
    main()
