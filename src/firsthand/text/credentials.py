"""Takes addresses' credentials, and this machine's folders, out of any text that is passed on.

Input is redacted as it comes in, before anything quotes, cuts or hashes it; only a request has the real
address. Redacting twice changes nothing, and no line break is added or removed. A token gives way to a mark
with a short digest of it, since two tokens may name two documents. A password might be guessed from a
digest, so it gets none.

A credential is told by its name, by its issuer's prefix or, under any other name, by looking random. Only a
name that says which document is meant, such as `id`, keeps a random value: that is the address itself. So
does a path. A secret that is short, or made of words, and has an unknown name cannot be told from content.
"""

import hashlib
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass, replace
from itertools import accumulate
from typing import Any, TypeVar, cast
from urllib.parse import quote, unquote

Value = TypeVar("Value")

_MARK = "redacted"
_MARKED = re.compile(rf"{_MARK}_[0-9a-f]{{8}}|(?:=|%3D){_MARK}\b")
_CELLS_AT_ONCE = 2_000
_MAX_WRAPPERS = 4  # an address that is encoded in another's query, and so on

_KNOWN_TOKEN = (
    r"eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+|(?:gh[oprsu]_|github_pat_|hf_|[sr]k_live_|AIza)[\w-]{24,}+"
    r"|(?:glpat|xox[abprs])-[\w-]{20,}+|(?:bot)?\d{6,12}:AA[\w-]{30,}+"
)
_PART = re.compile(
    rf"""[:/?&\#;\\](?:
      (?<=:)//(?P<user>(?!git@|[^\s/:]*+:\*\*\*@)(?:
          [^\s/?\#:,;"'<>\\\[]*+:(?!\d++[,;])[^\s/?\#"<>\\]*@
        | [^\s/?\#:,;"'<>\\\[]+@
        | [\w.%+-]++:(?!\d++[/?\#,;])[^\s@"<>\\\[\]()]{{1,100}}+@  # a password with a slash, not encoded
      ))(?=[\w\[])
    | (?<=/)(?:services/T\w++/B\w++/|api/webhooks/\d++/|(?={_KNOWN_TOKEN}))(?P<segment>[\w.:-]*[\w-])
    | (?:(?<=&)(?:amp;|\#0?38;)|(?<=\\)u0026|(?<=[?&\#])(?<!&&)|(?<=;)(?=(?i:\w{{0,3}}sess(?:ion)?id=)))
      (?P<name>[\w.%\[\]\\-]{{1,64}}+)=(?P<value>(?:[\w%+/=~.:@!$*|-]|\\[_~*-])++)(?!\()
    )""",
    re.ASCII | re.VERBOSE,
)
# Names are compared in lower case and without punctuation, by their ends: X-Amz-Signature is a signature.
_PASSWORD = re.compile(
    r""".*(?:passwor[dt]|passwd|passphrase|passcode|pwd|kennwort|wachtwoord|motdepasse|contrase[nñ]a)\d?
    |pw|psw|pass|otp|mdp|senha|haslo|parola|sifre""",
    re.VERBOSE,
)
_SECRET = re.compile(
    r""".*(?:token|secret|signature|credentials?|jwt|hmac|sess(?:ion)?id|assertion|authorization|accessid
    |(?:api|app|access|auth|secret|private|subscription|license|client|consumer|user|session|sharing)key(?:id)?
    |(?:access|auth|invite)code)
    |(?:api|l|oauth)?sig|sign|auth|tempauth|bearer|rlkey|resourcekey|keypairid|hdn(?:ts|ea|tl)|samlresponse
    |oauthverifier|codeverifier|unlockedarticlecode""",
    re.VERBOSE,
)
# These also select content, as in ?code=FR, so they go only with a value that looks made by a machine.
_MAYBE_SECRET = re.compile(r"key|code|sid|session|ticket|policy|appid|verify|sk|st|tk|gift|wskey")
_MIN_SECRET_CHARS = 5  # ?token=ETH names a coin
_MACHINE_MADE = re.compile(r".{16,}|(?=.*\d)(?=.*[A-Za-z]).{10,}", re.DOTALL)
_NAMES_CONTENT = re.compile(  # or counts clicks, which source keys leave out by name
    r""".*(?:ids?|doi|hash|sha\d*|md5|commit|rev|revision|version|url|uri|path|file|filename|page|cursor|title
    |doc|document|article|item|record|dataset|paper|post|video|list|query|search)
    |utm.*|hsenc|[hpqv]|pp|ver|ref|si|ved|usg|ei|forum|text|abstract|lr|hl|oq|ots|dq""",
    re.VERBOSE,
)
_UUID = re.compile(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}", re.IGNORECASE)
_LONG_RUN = re.compile(r"[A-Za-z\d]{10,}")
_WORD_OR_NUMBER = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d+")
_MIN_RANDOM_CHARS = 16
_MAX_RANDOM_PIECE = 3.5  # the mean is about 2 in hex and base64, 2.5 in base 36, and over 4 in run-on words
_WRAPS_ADDRESS = re.compile(
    r"(?:a1)?aHR0c|https?\W|www\.|cache:|.*[/.].*\.[a-z]{2,4}(?:/|$)"
)  # aHR0c is "http"
_IS_KNOWN_TOKEN = re.compile(_KNOWN_TOKEN, re.ASCII).match


def redact(text: str) -> str:
    """The text with no credential in any address; the very same object where there was none."""
    return _redact(text, _MAX_WRAPPERS)


def redacted(value: Value) -> Value:
    """A value with every string in it redacted, through dataclasses, mappings, lists and tuples."""
    return cast("Value", _redacted(value))


def has_credential(cells: Sequence[str]) -> bool:
    """Quick for a long column, which is read many cells at a time."""
    texts = ("\n".join(cells[row : row + _CELLS_AT_ONCE]) for row in range(0, len(cells), _CELLS_AT_ONCE))
    return any(redact(text) is not text for text in texts)


def redacted_cells(cells: list[str]) -> list[str]:
    return list(map(redact, cells)) if has_credential(cells) else cells


def is_redacted(url: str) -> bool:
    """Whether a credential was taken out of this address, so that a request for it would be refused."""
    return bool(_MARKED.search(url))


def moved_by_redaction(text: str) -> Callable[[int], int]:
    """From a place in the text to the same place in its redaction."""
    edits = list(_edits(text, _MAX_WRAPPERS))
    ends = [end for _, end, _ in edits]
    shifts = [0, *accumulate(len(new) - (end - start) for start, end, new in edits)]

    def moved(place: int) -> int:
        before = bisect_right(ends, place)
        return (min(place, edits[before][0]) if before < len(edits) else place) + shifts[before]

    return moved


def _redact(text: str, wrappers: int) -> str:
    if "=" not in text and "/" not in text:
        return text
    pieces, at = [], 0
    for start, end, new in _edits(text, wrappers):
        pieces += [text[at:start], new]
        at = end
    return "".join([*pieces, text[at:]]) if pieces else text


def _edits(text: str, wrappers: int) -> Iterator[tuple[int, int, str]]:
    for match in _PART.finditer(text):
        part = match.lastgroup or ""
        old = match[part].rstrip(".:!*")  # a sentence's own marks
        if part == "user":
            new = ""
        elif _MARK.startswith(old[: len(_MARK)]):  # even where a narrow column has cut the mark short
            continue
        else:
            new = _mark(old) if part == "segment" else _value(match["name"], old, wrappers)
        if new != old:
            yield match.start(part), match.start(part) + len(old), new


def _value(name: str, value: str, wrappers: int) -> str:
    name = re.sub(r"[\W_]", "", unquote(name).lower())
    plain = unquote(value.replace("\\", ""), "latin-1")
    if _PASSWORD.fullmatch(name):
        return _MARK
    if (
        (len(plain) >= _MIN_SECRET_CHARS and _SECRET.fullmatch(name))
        or (_MAYBE_SECRET.fullmatch(name) and _MACHINE_MADE.match(plain))
        or _IS_KNOWN_TOKEN(plain)
        or (_looks_random(plain) and not _NAMES_CONTENT.fullmatch(name))
    ):
        return _mark(plain)
    if not wrappers or (inner := _redact(plain, wrappers - 1)) is plain:
        return value
    return quote(inner, safe="", encoding="latin-1") if "%" in value else inner


def _looks_random(value: str) -> bool:
    """Whether its long runs switch between digits, capitals and small letters more often than words do."""
    if len(value) < _MIN_RANDOM_CHARS or _MARK in value or _WRAPS_ADDRESS.match(value[:200]):
        return False
    runs = " ".join(_LONG_RUN.findall(value))
    size = len(runs) - runs.count(" ")
    is_mixed = _MIN_RANDOM_CHARS <= size < _MAX_RANDOM_PIECE * len(_WORD_OR_NUMBER.findall(runs))
    return is_mixed or _UUID.fullmatch(value) is not None


def _mark(secret: str) -> str:
    return f"{_MARK}_{hashlib.sha256(secret.encode()).hexdigest()[:8]}"


def _redacted(value: Any) -> Any:
    if isinstance(value, str):
        return redact(value)
    if isinstance(value, Mapping):
        pairs = list(value.items())
        return value if (new := _redacted(pairs)) is pairs else dict(new)
    if isinstance(value, list | tuple):
        parts = [_redacted(part) for part in value]
        if all(new is old for new, old in zip(parts, value, strict=True)):
            return value
        return getattr(value, "_make", type(value))(parts)
    if is_dataclass(value) and not isinstance(value, type):
        held = {field.name: getattr(value, field.name) for field in fields(value) if field.init}
        return value if (new := _redacted(held)) is held else replace(value, **new)
    return value


_ABSOLUTE = re.compile(r"[/\\]|[A-Za-z]:[/\\]")
# A folder's name may hold spaces, but does not end in one: that is where the next path begins.
_FOLDERS = re.compile(r"""(?<![^\s('"])(?:[A-Za-z]:)?[/\\]{1,2}(?:[^/\\:;\n]{1,255}+(?<!\s)[/\\])*+(?=\S)""")


def portable_name(path: str) -> str:
    """A relative path as it is, and of an absolute one the last name."""
    return re.split(r"[/\\]", path.rstrip("/\\"))[-1] if _ABSOLUTE.match(path) else path


def without_folders(message: str) -> str:
    """One of our own messages, with each absolute path cut to its last name. Not for users' text."""
    return _FOLDERS.sub("", message)
