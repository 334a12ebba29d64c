"""What a repository's own files say about it: its packages, dependencies, licence and reuse policy.

The files of vendored code, examples and fixtures do not speak for it. What cannot be read is a fault.
"""

import configparser
import re
import warnings
from collections.abc import Mapping
from dataclasses import astuple
from posixpath import dirname

from firsthand.commands.reuse.code import manifest_forms as forms
from firsthand.commands.reuse.code.languages import from_extra
from firsthand.commands.reuse.edges import MAX_EXPRESSION, spdx_expression
from firsthand.commands.reuse.model import Dependency, Policy, Statements, place_of
from firsthand.commands.reuse.notices import BARE_NOTICE, SPDX_TAG
from firsthand.files.decoding import read_text
from firsthand.text.credentials import redact

_TITLE_CHARACTERS = 400
_PREAMBLE_CHARACTERS = 2_000  # after more than this, the file is mainly some other licence
_NOTICE = re.compile(
    r"^[ \t#*>-]{0,20}((?:copyright\b[ :]*(?:\(c\)|&copy;|©|\d{4})|©|\(c\) \d{4}|"
    + BARE_NOTICE
    + r").{0,200})",
    re.I | re.M,
)
_NOT_THE_HOLDER = re.compile(r"free software foundation|[<\[{](?:year|yyyy)|name of author|your name", re.I)
_POLICY = re.compile(r"^[ \t#*>_`-]{0,20}reuse[- ]policy[*_`]*:(.*)", re.I | re.M)

# Over plain words. These licences mention each other, so each is known by the title at its top.
_TITLES = {
    "AGPL-3.0-only": "gnu affero general public license version 3",
    "LGPL-3.0-only": "gnu lesser general public license version 3",
    "LGPL-2.1-only": "gnu lesser general public license version 2 1",
    "LGPL-2.0-only": "gnu library general public license version 2",
    "GPL-3.0-only": "gnu general public license version 3",
    "GPL-2.0-only": "gnu general public license version 2",
    "MPL-2.0": "mozilla public license (?:version|v) 2 0",
    "MPL-1.1": "mozilla public license version 1 1",
    "EPL-2.0": "eclipse public license v 2 0",
    "EPL-1.0": "eclipse public license v 1 0",
    "EUPL-1.2": "european union public licence v 1 2",
    "Apache-2.0": "apache license version 2 0",
    "BSL-1.0": "boost software license version 1 0",
    "MIT-0": "mit no attribution",
    "CC0-1.0": "cc0 1 0 universal",
    "Unlicense": "free and unencumbered software released into the public domain",
}
_BSD = "redistribution and use in source and binary forms"
_MIT = "permission is hereby granted free of charge to any person obtaining a copy"
_ISC = "distribute this software for any purpose with or without fee is hereby granted"
# Short licences have no title. The first whose phrases are all there is taken.
_PHRASES = {
    "BSD-4-Clause": (_BSD, "all advertising materials"),
    "BSD-3-Clause": (_BSD, "endorse or promote"),
    "BSD-2-Clause": (_BSD, "in binary form must reproduce"),
    "MIT": (_MIT, "shall be included in all copies"),
    "ISC": (_ISC, "appear in all copies"),
    "0BSD": (_ISC,),
    "Zlib": ("origin of this software must not be misrepresented", "altered source versions"),
}
# The words up to "warranty", with room for the holder's name. A longer text has terms of its own put in.
_MOST_WORDS = {"MIT": 98, "BSD-3-Clause": 130, "BSD-2-Clause": 90, "ISC": 42, "0BSD": 28}
_RIDERS = ("commons clause", "good not evil", "non commercial use", "noncommercial use", "not for commercial")
_GNU_NOTICE = re.compile(
    r"gnu (affero |lesser |)general public license as published by the free software foundation "
    r"(?:either )?version (2 1|2|3)( of the license or at your option any later version)?"
)
_FILLER = re.compile(r"\b(?:the|gnu|licen[cs]ed?|software|version)\b|(?<![a-uw-z])v(?= ?\d)|(?<=gpl)v")
_NAMES = {
    "mit": "MIT", "expat": "MIT", "isc": "ISC", "iscl": "ISC", "unlicense": "Unlicense",
    "apache": "Apache-2.0", "apache2": "Apache-2.0", "apache20": "Apache-2.0",
    "newbsd": "BSD-3-Clause", "bsd3": "BSD-3-Clause", "bsd3clause": "BSD-3-Clause",
    "3clausebsd": "BSD-3-Clause",
    "simplifiedbsd": "BSD-2-Clause", "bsd2": "BSD-2-Clause", "bsd2clause": "BSD-2-Clause",
    "gpl2": "GPL-2.0-only", "gpl2+": "GPL-2.0-or-later", "gpl3": "GPL-3.0-only", "gpl3+": "GPL-3.0-or-later",
    "lgpl3": "LGPL-3.0-only", "lgpl3+": "LGPL-3.0-or-later", "agpl3": "AGPL-3.0-only",
    "agpl3+": "AGPL-3.0-or-later", "mpl20": "MPL-2.0",
}  # fmt: skip


def licence_named(name: str) -> str | None:
    """An SPDX expression for a manifest's field. `BSD` and `GPL` alone name no one licence."""
    if len(name) > MAX_EXPRESSION:
        return licence_of_text(name)
    if found := _expression(name):
        return found
    spellings = (name, *re.findall(r"\((.*?)\)", name))
    keys = (re.sub(r"[^a-z0-9+]", "", _FILLER.sub("", each.lower())) for each in spellings)
    return next((_NAMES[key] for key in keys if key in _NAMES), None)


def licence_of_text(text: str) -> str | None:
    if tag := SPDX_TAG.search(text[:_TITLE_CHARACTERS]):
        return _expression(tag[1])
    words = " ".join(re.findall(r"[a-z0-9]+", text.lower()))
    top = words[:_TITLE_CHARACTERS]
    if "commons clause" in words:
        return None
    if titled := [(found.start(), id) for id, title in _TITLES.items() if (found := re.search(title, top))]:
        return min(titled)[1]
    if gnu := _GNU_NOTICE.search(words[: 3 * _TITLE_CHARACTERS]):
        version = gnu[2].replace(" ", ".") if " " in gnu[2] else f"{gnu[2]}.0"
        return _expression(f"{gnu[1][:1]}GPL-{version}-{'or-later' if gnu[3] else 'only'}")
    if any(rider in words for rider in _RIDERS):
        return None
    # A file that goes on to the licences of bundled code starts with its own.
    own = min((_MIT, _BSD, _ISC, _PHRASES["Zlib"][0]), key=lambda start: (words + start).index(start))
    if (at := words.find(own)) > _PREAMBLE_CHARACTERS:
        return None
    if at >= 0:
        terms = words[at:].partition(" warrant")[0]
        body = terms if own in (_BSD, _ISC) else words
        named = (id for id, parts in _PHRASES.items() if parts[0] == own and all(p in body for p in parts))
        id = next(named, None)
        return None if id in _MOST_WORDS and len(terms.split()) > _MOST_WORDS[id] else id
    lines = [line.strip(" #=*") for line in text.splitlines() if line.strip() and not _NOTICE.match(line)]
    return licence_named(lines[0][:MAX_EXPRESSION]) if lines else None


def notices_in(text: str) -> list[str]:
    """Copyright lines, less those of a licence's own author and its blank forms."""
    return [found.strip() for found in _NOTICE.findall(text) if not _NOT_THE_HOLDER.search(found)]


def policies_in(text: str) -> list[Policy]:
    """The `Reuse-Policy:` lines of a text. Raises ValueError for one that names no policy."""
    said = ["-".join(re.findall(r"[a-z]+", found.lower())) for found in _POLICY.findall(text)]
    if wrong := [each for each in said if each not in list(Policy)]:
        raise ValueError(f"the reuse policy {wrong[0][:40]!r} is not one of: {', '.join(Policy)}")
    return list(map(Policy, said))


def _expression(text: str) -> str | None:
    from_extra("license_expression")
    return spdx_expression(text)


MAX_BYTES = 2_000_000

_SAMPLES = re.compile(r"[_.]*(?:examples?|samples?|demos?|fixtures?|test[-_]?data|templates?|v?env|tox)_*")
_ASIDES = re.compile(r"_*(?:tests?|testing|docs?|benchmarks?)_*")
_REQUIREMENTS = re.compile(r"(?:^|/)(?:(?:[^/]*[-_.])?requirements[^/]*|requirements/[^/]+)\.(?:txt|in)$")
_TERMS = re.compile(r"(?:(?:mit|apache)[-_])?(?:(?:un)?licen[cs]e|copying)(?:[-_.][\w.-]*)?")
_FOLDER_TERMS = re.compile(r"(?:licen[cs]e|copying)(?:-\w+)?(?:\.(?:md|rst|txt))?")
_NOTICES = re.compile(r"(?:notices?|copyright|third[-_]?party[\w-]*|reuse[-_]policy)(?:\.(?:md|rst|txt))?")
_CODE = re.compile(r"\.(?:py[ci]?|[cm]?[jt]sx?|go|rs|java|c|h|cc|[ch]pp|rb|php|cs|sh|json|ya?ml|toml|html)$")
_ARCHIVE_FOLDER = re.compile(r"[\w.-]+-v?\d+\.[\w.+-]*(?<!-info)")
_UNREADABLE = (ValueError, SyntaxError, configparser.Error, RecursionError, MemoryError)
_MISSHAPEN = (TypeError, AttributeError, LookupError)


def is_statement(path: str) -> bool:
    """Whether `read_statements` wants this file. The path is from the repository's top, with `/`."""
    return _reader(path) is not None or _is_legal(path) or _licenses_a_folder(path)


def read_statements(files: Mapping[str, bytes]) -> Statements:
    manifests: dict[str, forms.Manifest] = {}
    legal: dict[str, str] = {}
    policies: list[Policy] = []
    folder_notices: list[tuple[str, str]] = []
    faults: list[str] = []
    unread_terms = False
    for path in sorted(filter(is_statement, files)):
        found = forms.Manifest()
        try:
            text = _text(files[path])
            if reader := _reader(path):
                manifests[path] = found
                with warnings.catch_warnings(action="ignore"):  # ast warns of old escapes
                    reader(text, found)
            elif _is_legal(path):
                legal[path] = text
                policies += policies_in(text)
            else:
                folder_notices += [(dirname(path), notice) for notice in notices_in(text)]
        except _UNREADABLE as error:
            found.faults.append(str(error).partition("\n")[0][:200] or "it is nested too deeply")
            unread_terms |= path not in legal and len(_parts(path)) == 1
        except _MISSHAPEN:
            found.faults.append("a field is missing, or has the wrong type")
        faults += [f"{path}: {fault}" for fault in dict.fromkeys(found.faults)]
    publishes = {package for each in manifests.values() for package in each.publishes}
    dependencies = {
        Dependency(package, path)
        for path, each in manifests.items()
        for package in each.requires
        if package not in publishes
    }
    licence = _licence(manifests, legal)
    return Statements(
        publishes=tuple(sorted(publishes, key=astuple)),
        dependencies=tuple(sorted(dependencies, key=astuple)),
        licence=None if unread_terms and not licence else licence,
        policy=max(policies, key=list(Policy).index, default=None),
        notices=tuple(dict.fromkeys(notice for text in legal.values() for notice in notices_in(text))),
        faults=tuple(faults),
        folder_notices=tuple(folder_notices),
    )


def _text(data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise ValueError(f"it is larger than {MAX_BYTES:,} bytes")
    return redact("\n".join(read_text(data, "", errors="replace").splitlines()))


def _parts(path: str) -> list[str]:
    """A path's names in lower case, less the folder that an unpacked archive is wrapped in."""
    parts = path.lower().split("/")
    return parts[1:] if len(parts) > 1 and _ARCHIVE_FOLDER.fullmatch(parts[0]) else parts


def _reader(path: str) -> forms.Reader | None:
    *folders, name = _parts(path)
    reader: forms.Reader
    if name == "vendor.txt":  # pip's list of what it vendors, which is the holder's own word
        folders, reader = folders[:-1], forms.requirements
    elif folders and folders[-1].endswith(".dist-info"):
        return forms.core_metadata if (len(folders), name) == (1, "metadata") else None
    elif folders and folders[-1].endswith(".egg-info"):
        eggs = {"pkg-info": forms.core_metadata, "requires.txt": forms.egg_requires}
        return eggs.get(name) if folders[:-1] in ([], ["src"], ["lib"]) else None
    elif name in forms.BY_NAME:
        if any(map(_ASIDES.fullmatch, folders)) or (folders and name in ("pkg-info", ".gitmodules")):
            return None
        if folders and _ARCHIVE_FOLDER.fullmatch(folders[-1]):
            return None
        reader = forms.BY_NAME[name]
    elif _REQUIREMENTS.search(path.lower()):
        if any(map(_ASIDES.fullmatch, folders[:-1])):
            return None
        reader = forms.requirements
    else:
        return None
    foreign = any(map(_SAMPLES.fullmatch, folders)) or place_of("/".join([*folders, "_"])).vendored
    return None if foreign else reader


def _is_legal(path: str) -> bool:
    *folders, name = _parts(path)
    if folders and folders[0].endswith(".dist-info"):
        folders = folders[1:]
    if folders in (["licenses"], ["licences"]):
        return not _CODE.search(name)
    return not folders and bool(_TERMS.fullmatch(name) or _NOTICES.fullmatch(name)) and not _CODE.search(name)


def _licenses_a_folder(path: str) -> bool:
    """Whether it may show whose code a folder holds, where the folder's name does not."""
    *folders, name = _parts(path)
    return bool(folders and _FOLDER_TERMS.fullmatch(name)) and not place_of(path).vendored


def _licence(manifests: Mapping[str, forms.Manifest], legal: Mapping[str, str]) -> str | None:
    """What the outermost manifests state, else what the licence files are. Several licences all apply."""
    depth = {
        path: len(_parts(path)) - ("-info/" in path) for path, each in manifests.items() if each.licences
    }
    names = {path: _parts(path)[-1] for path in legal}
    texts = {name: legal[path] for path, name in names.items() if not _NOTICES.fullmatch(name)}
    top = 1 if texts else min(depth.values(), default=1)
    stated = [manifests[path].licences for path in depth if depth[path] <= top]
    if named := {found for each in stated if (found := licence_named(each[0]))}:
        return _all_of(named)
    main = {name: text for name, text in texts.items() if name.partition(".")[0] in ("license", "licence")}
    read = {licence_of_text(text) for text in (main or texts).values()}
    if "LGPL-3.0-only" in map(licence_of_text, texts.values()) and "GPL-3.0-only" in read:
        read = read - {"GPL-3.0-only"} | {"LGPL-3.0-only"}  # which is written as an addition to the GPL
    if not main and {"license-apache", "license-mit"} <= {name.partition(".")[0] for name in texts}:
        return "Apache-2.0 OR MIT"
    if known := {each for each in read if each} or {
        found for each in stated for name in each[1:] if (found := licence_named(name))
    }:
        return _all_of(known)
    unlicensed = all(each[0].strip().upper() == "UNLICENSED" for each in stated)
    return "" if unlicensed and not texts else None


def _all_of(expressions: set[str]) -> str:
    bracket = len(expressions) > 1
    return " AND ".join(f"({each})" if bracket and " OR " in each else each for each in sorted(expressions))
