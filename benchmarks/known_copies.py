"""Real copies between published packages, and what a scan reports among packages chosen without any in mind.

Run as `python -m benchmarks.known_copies [known|first|second|both]`. Packages are fetched once with
`pip download` into ~/.cache/firsthand/packages. Two exist for this purpose only as source archives, whose
`setup.py` pip runs to read their metadata. The other parts print every edge, to be read.
"""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.measure import table
from firsthand.commands.reuse.model import Reuse
from firsthand.commands.reuse.run.scan import scan

CACHE = Path.home() / ".cache" / "firsthand" / "packages"
SOURCE_ONLY = ("toolz", "partd")
KNOWN = """six==1.16.0 urllib3==1.26.18 botocore==1.31.85 appdirs==1.4.4 pip==20.3.4 platformdirs==2.0.2
    werkzeug==0.11.15 requests==2.31.0 py==1.11.0 pytest==7.4.3 packaging==21.3 scikit-learn==1.3.2
    toolz==0.12.0 partd==1.4.1 opentelemetry-proto==1.21.0 googleapis-common-protos==1.61.0"""
UNRELATED = {
    "first": """alembic==1.13.1 anyio==4.3.0 attrs==23.2.0 click==8.1.7 cyclopts==2.6.0 docutils==0.21.2
        flask==3.0.3 fsspec==2024.3.1 h11==0.14.0 httpx==0.27.0 humanize==4.9.0 hypothesis==6.100.1
        jinja2==3.1.4 jsonschema==4.22.0 mako==1.3.3 markdown-it-py==3.0.0 more-itertools==10.2.0
        networkx==3.3 oauthlib==3.2.2 openpyxl==3.1.2 pycparser==2.22 pydantic==2.7.1 pygments==2.18.0
        python-dateutil==2.9.0 rich==13.7.1 sortedcontainers==2.4.0 sqlalchemy==2.0.30 tomlkit==0.12.5
        tornado==6.4 tqdm==4.66.4""",
    "second": """arrow==1.3.0 astroid==3.1.0 babel==2.15.0 beautifulsoup4==4.12.3 boltons==24.0.0
        bottle==0.12.25 cachetools==5.3.3 celery==5.4.0 coverage==7.5.1 dnspython==2.6.1 falcon==3.1.3
        gunicorn==22.0.0 isort==5.13.2 joblib==1.4.2 lark==1.1.9 loguru==0.7.2 markdown==3.6
        marshmallow==3.21.2 paramiko==3.4.0 parso==0.8.4 pexpect==4.9.0 prompt-toolkit==3.0.43 pyjwt==2.8.0
        pyparsing==3.1.2 redis==5.0.4 scrapy==2.11.1 starlette==0.37.2 structlog==24.1.0 trio==0.25.0
        websockets==12.0""",
}
UNRELATED["both"] = " ".join(UNRELATED.values())
HEADERS = ("parse_list_header", "parse_dict_header", "unquote_header_value")
COPIES = {  # origin, consumer, their files, and the functions that must be named
    "C1": ("six", "urllib3", [("six.py", "urllib3/packages/six.py")], ()),
    "C2": ("six", "botocore", [("six.py", "botocore/vendored/six.py")], ()),
    "C3": ("appdirs", "pip", [("appdirs.py", "pip/_vendor/appdirs.py")], ()),
    "C4": ("appdirs", "platformdirs", [("appdirs.py", "platformdirs.py")], ()),
    "C5": ("werkzeug", "requests", [("werkzeug/http.py", "requests/utils.py")], HEADERS),
    "C6": (
        "py",
        "pytest",
        [
            ("py/_path/local.py", "_pytest/_py/path.py"),
            ("py/_path/common.py", "_pytest/_py/path.py"),
            ("py/_error.py", "_pytest/_py/error.py"),
        ],
        (),
    ),
    "C7": (
        "packaging",
        "scikit-learn",
        [("packaging/version.py", "sklearn/externals/_packaging/version.py")],
        (),
    ),
}
ALIKE = {  # and the ending of the files that must not be matched, even under a declared edge
    "N1": ("urllib3", "botocore", "/six.py"),
    "N2": ("toolz", "partd", "versioneer.py"),
    "N3": ("opentelemetry-proto", "googleapis-common-protos", "_pb2.py"),
}


def unpacked(requirement):
    name = requirement.split("==")[0]
    home = CACHE / requirement
    if not (home / name).exists():
        if not any(home.glob("*.*")):
            kind = ("--no-binary", name) if name in SOURCE_ONLY else ("--only-binary", ":all:")
            pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps"]
            unpinned = os.environ | {"PIP_CONSTRAINT": ""}  # CI's pins would refuse these older versions
            subprocess.run([*pip, *kind, "--dest", home, requirement], check=True, env=unpinned)
        archive = next(home.glob("*.*"))
        if name in SOURCE_ONLY:
            shutil.unpack_archive(archive, home, filter="data")
            (home / archive.name.removesuffix(".tar.gz")).rename(home / name)
        else:
            shutil.unpack_archive(archive, home / name, "zip")
    return home / name


def between(result, one, other):
    return [edge for edge in result.edges if {edge.origin, edge.consumer} == {one, other}]


def judge_copy(result, origin, consumer, files, functions):
    for edge in between(result, origin, consumer):
        turn = 1 if edge.origin == origin else -1
        found = {(m.origin_path, m.consumer_path)[::turn]: m for m in edge.matches}
        if missed := [pair for pair in files if pair not in found]:
            return f"MISSED {missed}"
        named = {
            p.origin_function for p in found[files[0]].passages if p.origin_function == p.consumer_function
        }
        if not named >= set(functions):
            return f"MISSED {set(functions) - named}"
        side = "no side told" if edge.reason.endswith("first") else "right way" if turn == 1 else "WRONG WAY"
        return f"found, {side}"
    return "MISSED"


def judge_alike(result, one, other, ending):
    edges = between(result, one, other)
    if any(edge.state is Reuse.DETECTED for edge in edges):
        return "DETECTED"
    return "MATCHED" if any(m.consumer_path.endswith(ending) for e in edges for m in e.matches) else "no copy"


def known():
    folders = {folder.name: folder for folder in map(unpacked, KNOWN.split())}
    together = scan(folders.values())
    rows = []
    for cases, judge in ((COPIES, judge_copy), (ALIKE, judge_alike)):
        for name, case in cases.items():
            pair = scan([folders[case[0]], folders[case[1]]])
            rows.append([name, judge(pair, *case), judge(together, *case)])
    table("Known copies and look-alikes", ["case", "as a pair", "all together"], rows)


def unrelated(name):
    folders = [unpacked(requirement) for requirement in UNRELATED[name].split()]
    start = time.perf_counter()
    result = scan(folders)
    copied = [edge for edge in result.edges if edge.matches]
    print(f"{result.files:,} files, {len(copied)} edges with a copy, {time.perf_counter() - start:.1f} s")
    for edge in copied:
        print(f"{edge.origin} -> {edge.consumer}  {edge.state}")
        for match in edge.matches:
            first = max(match.passages, key=lambda p: p.consumer_lines[1] - p.consumer_lines[0])
            print(
                f"    {match.origin_path}:{first.origin_lines} {first.origin_function}  "
                f"{match.consumer_path}:{first.consumer_lines} {first.consumer_function}  {match.score}"
            )


if __name__ == "__main__":
    for part in sys.argv[1:] or ["known", *UNRELATED]:
        known() if part == "known" else unrelated(part)
