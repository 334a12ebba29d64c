import pytest

from firsthand.commands.reuse.code.manifests import is_statement, licence_named, read_statements
from firsthand.commands.reuse.edges import flags
from firsthand.commands.reuse.model import Match, Policy, Repository, Sighting, Statements

MIT = """Copyright (c) 2020 Ann Lee

Permission is hereby granted, free of charge, to any person obtaining a copy of it.
This notice shall be included in all
copies."""
ZERO_BSD = """Permission to use, copy, modify, and/or distribute this software for any purpose with or without
fee is hereby granted{}. THE SOFTWARE IS PROVIDED "AS IS" AND THE AUTHOR DISCLAIMS ALL WARRANTIES."""
GPL = "GNU GENERAL PUBLIC LICENSE\nVersion 3\nCopyright (C) 2007 Free Software Foundation"

MANIFESTS = {
    "package.json": (
        '{"name": "@c/App", "dependencies": {"@c/lib": "^1", "x": "npm:@c/real@2"},'
        ' "devDependencies": {"y": "github:c/why#main"}}',
        "@c/app",
        "@c/lib @c/real y c/why",
    ),
    "pyproject.toml": (
        '[project]\nname = "My_App"\ndependencies = ["A.b[x]>=1; os_name==\'nt\'", "my-app[y]"]\n'
        '[dependency-groups]\ndev = ["c", {include-group = "e"}]\n'
        '[tool.poetry.dependencies]\npython = "3"\nd = {git = "git@example.org:c/dee.git"}',
        "my-app",
        "a-b c d c/dee",
    ),
    "requirements/dev.txt": (
        "# note\n-r base.txt\nA==1 \\\n  --hash=sha256:0\n\n-e .\nb # why\n./w/c_d-1.0-py3-none-any.whl\n"
        "-e git+ssh://git@example.org/c/lib.git@v1#egg=Lib\ne @ https://example.org/e.zip",
        "",
        "a b c-d c/lib lib e",
    ),
    "setup.cfg": ("[metadata]\nname = app\n[options]\ninstall-requires =\n  a>=1\n  b", "app", "a b"),
    "setup.py": ("raise SystemExit\nR = ['a']\nx.setup(name='app', install_requires=R)", "app", "a"),
    "app-1.0.dist-info/METADATA": ("Name: app\nRequires-Dist: a (>=1.*)\n\nRequires-Dist: no", "app", "a"),
    "app-1.0/PKG-INFO": ("Name: app\nRequires-Dist: a", "app", "a"),
    "src/app.egg-info/requires.txt": ("a\n\n[extra]\nb", "", "a b"),
    "crates/app/Cargo.toml": (
        '[package]\nname = "app"\n[dependencies]\nx = {package = "a_b"}\n'
        '[target.unix.dev-dependencies]\nc = "1"',
        "app",
        "a-b c",
    ),
    "go.mod": (
        "module h/app/v2\nrequire h/a v1\nrequire (\n\th/b/v3 v3\n\th/no v1 // indirect\n)\nexclude h/x v1",
        "h/app",
        "h/a h/b",
    ),
    ".gitmodules": ('[submodule "l"]\n  path = l\n\t\t\turl = ../lib.git', "", "lib"),
}


def read(files):
    return read_statements({path: text.encode() for path, text in files.items()})


@pytest.mark.parametrize("path", MANIFESTS)
@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_a_manifest_gives_its_name_and_dependencies_however_it_is_saved(path, encoding, end):
    text, name, needs = MANIFESTS[path]
    found = read_statements({path: text.replace("\n", end).encode(encoding)})
    assert [each.name for each in found.publishes] == name.split()
    assert {(each.package.name, each.manifest) for each in found.dependencies} == {
        (each, path) for each in needs.split()
    }
    assert found.faults == ()


@pytest.mark.parametrize(
    "path",
    [
        "node_modules/x/package.json",
        "a/_vendor/x/setup.py",
        "examples/x/requirements.txt",
        "tests/case/pyproject.toml",
        "a/six-1.0.dist-info/METADATA",
        "lib/six-1.16.0/setup.py",
        "third_party/x/LICENSE",
        "license.py",
    ],
)
def test_other_peoples_files_do_not_speak_for_a_repository(path):
    assert not is_statement(path)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("package.json", "{"),
        ("package.json", '{"dependencies": ["a"]}'),
        ("package.json", "[" * 5_000),
        ("pyproject.toml", '[project]\ndependencies = "a"'),
        ("setup.py", "print 'old'"),
        ("setup.py", "setup(install_requires=read())"),
        ("setup.py", "R = []\nR.append(x)\nsetup(install_requires=R)"),
        ("setup.py", "setup(**given)"),
        ("setup.cfg", "no section"),
        ("go.mod", "module a\nrequire (\n"),
        ("requirements.txt", "two words"),
        ("requirements.txt", "a\n" * 1_000_001),
        ("REUSE-POLICY", "Reuse-Policy: ask me"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_read_is_a_fault(path, text):
    found = read({path: text, "dev-requirements.txt": "kept"})
    assert [fault.partition(":")[0] for fault in found.faults] == [path]
    assert [each.package.name for each in found.dependencies] == ["kept"]


@pytest.mark.parametrize(
    ("files", "licence"),
    [
        ({}, ""),
        ({"package.json": '{"license": "UNLICENSED"}'}, ""),
        ({"package.json": "{"}, None),
        ({"LICENSE": "Ask first."}, None),
        ({"LICENSE": MIT + " The software shall be used for Good, not Evil."}, None),
        ({"LICENSE": "Our own terms. " * 200 + MIT}, None),
        ({"LICENSE": ZERO_BSD.format("")}, "0BSD"),
        ({"LICENSE": ZERO_BSD.format(", except to anyone who runs a ferry")}, None),
        ({"Licence.md": MIT}, "MIT"),
        ({"LICENSE": "MIT License\n"}, "MIT"),
        ({"COPYING": GPL}, "GPL-3.0-only"),
        ({"COPYING": GPL, "COPYING.LESSER": "GNU Lesser General Public License, version 3"}, "LGPL-3.0-only"),
        ({"COPYING": GPL, "package.json": '{"license": "gpl-3.0+"}'}, "GPL-3.0-or-later"),
        ({"LICENSE": MIT, "web/package.json": '{"license": "ISC"}'}, "MIT"),
        ({"Cargo.toml": '[package]\nlicense = "MIT/Apache-2.0"'}, "MIT OR Apache-2.0"),
    ],
)
def test_a_licence_is_named_absent_or_unknown(files, licence):
    assert read(files).licence == licence


@pytest.mark.parametrize(
    ("name", "licence"),
    [
        ("Apache License, Version 2.0", "Apache-2.0"),
        ("GNU General Public License v3 or later (GPLv3+)", "GPL-3.0-or-later"),
        ("LicenseRef-Ours", "LicenseRef-Ours"),
        *((name, None) for name in ("BSD", "GPL", "()", "MIT OR", "")),
    ],
)
def test_a_loose_name_is_taken_only_where_it_names_one_licence(name, licence):
    assert licence_named(name) == licence


def test_the_strictest_policy_holds_and_notices_are_the_holders_own():
    found = read(
        {
            "LICENSE": MIT + "\nReuse-Policy: free",
            "NOTICE": "reuse policy: Only when declared",
            "COPYING": GPL,
        }
    )
    assert (found.policy, found.notices) == (Policy.DECLARED, ("Copyright (c) 2020 Ann Lee",))


ANN = ("Copyright (c) 2020 Ann Lee",)


@pytest.mark.parametrize(
    ("origin", "consumer", "kept", "declared", "kinds"),
    [
        (("MIT",), ("Apache-2.0",), ("© 2019-2024, ANN LEE and Bo",), False, ""),
        (("MIT",), ("MIT", None, ANN), (), False, ""),
        (("MIT",), ("MIT",), ("Copyright 2020 Bo",), True, "notice-removed"),
        (("CC0-1.0",), (None,), (), False, ""),
        (("GPL-3.0-only",), ("MIT",), ANN, False, "incompatible-licence"),
        (("GPL-3.0-only",), ("",), ANN, False, "incompatible-licence"),
        (("GPL-3.0-only",), ("MIT AND GPL-3.0-only",), ANN, False, ""),
        (("GPL-3.0-only",), ("MIT OR GPL-3.0-only",), ANN, False, "incompatible-licence"),
        (("GPL-3.0-only",), ("GPL-2.0-or-later",), ANN, False, ""),
        (("GPL-3.0-only OR MIT",), ("ISC",), ANN, False, ""),
        (("GPL-3.0-only AND MIT",), ("ISC",), ANN, False, "incompatible-licence"),
        (("GPL-3.0-only",), (None,), ANN, False, "unknown-licence"),
        (("LicenseRef-Ours",), ("MIT",), ANN, False, "unknown-licence"),
        ((None,), ("MIT",), ANN, False, "unknown-licence"),
        (("",), ("MIT",), ANN, False, "no-licence"),
        (("", Policy.FREE), ("MIT",), ANN, False, ""),
        (("MIT", Policy.NONE), ("MIT",), ANN, True, "against-policy"),
        (("MIT", Policy.DECLARED), ("MIT",), ANN, False, "against-policy"),
        (("MIT", Policy.DECLARED), ("MIT",), ANN, True, ""),
        (("MIT", Policy.ATTRIBUTION), ("MIT",), ANN, False, ""),
        (("MIT", Policy.ATTRIBUTION), ("MIT",), (), False, "against-policy notice-removed"),
    ],
)
def test_a_copy_is_flagged_by_its_origins_terms(origin, consumer, kept, declared, kinds):
    lib, app = (
        Repository(name, statements=Statements((), (), *terms))
        for name, terms in (("lib", origin), ("app", consumer))
    )
    match = Match(Sighting("lib", "a.py", "1"), Sighting("app", "b.py", "2"), 1.0, ())
    assert [flag.kind for flag in flags(lib, app, [(match, ANN, kept)], declared)] == kinds.split()
    assert flags(lib, app, [], True) == ()
