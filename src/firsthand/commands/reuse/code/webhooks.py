"""A code host's side of a push: its signed webhook, and a bare copy of its repository.

Only the body is signed, so the headers decide no more than how it is read. Its addresses, its list of commits
(which hosts cut short) and their authors (which anyone can write) are never looked at.

The token reaches git through its environment alone. No object is ever pruned, so a commit that was once
fetched outlasts a force push.

Gitea and Forgejo name a fork's parent. GitHub does not, so there a dispute between forks stays open.
"""

import base64
import hmac
import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import msgspec
from msgspec import Meta, Struct

from firsthand.commands.reuse.code.git import shown
from firsthand.errors import FirsthandError, InputError, NotAllowedError

# Forgejo also sends Gitea's headers, and both send GitHub's, so the order matters.
_SIGNATURES = {
    "forgejo": ("x-forgejo-signature", ""),
    "gitea": ("x-gitea-signature", ""),
    "github": ("x-hub-signature-256", "sha256="),
}
_PART = r"(?!\.\.?(?:/|\Z))[A-Za-z0-9_.-]{1,255}"
FULL_NAME = rf"\A{_PART}/{_PART}\Z"

_Commit = Annotated[str, Meta(pattern=r"\A([0-9a-f]{40}|[0-9a-f]{64})\Z")]
_Login = Annotated[str, Meta(pattern=r"\A[A-Za-z0-9_.-]{1,255}(\[bot\])?\Z")]


class User(Struct, frozen=True):
    """An account on the host. Its id outlasts a change of login."""

    id: int
    login: _Login


class Hosted(Struct, frozen=True):
    """A repository on the host. Its id outlasts a change of name or owner."""

    id: int
    full_name: Annotated[str, Meta(pattern=FULL_NAME)]
    owner: User
    default_branch: str = ""
    mirror: bool = False
    mirror_url: str | None = None  # GitHub's way to say so
    parent: "Hosted | None" = None  # of a fork; GitHub does not name it in a push


class _Body(Struct):
    ref: Annotated[str, Meta(pattern=r"\Arefs/[^\x00-\x20\x7f]+\Z", max_length=4096)]
    before: _Commit
    after: _Commit
    repository: Hosted


class _GiteaBody(_Body):
    pusher: User | None = None


class _GitHubBody(_Body):
    pusher: User | None = msgspec.field(name="sender", default=None)  # its `pusher` is only a git-style name


@dataclass(frozen=True, slots=True)
class Delivery:
    """A push that the host vouches for. `pusher` is None where the host cannot say whose it is."""

    id: str
    repository: Hosted
    pusher: User | None
    ref: str
    before: str
    after: str


def read_delivery(headers: Mapping[str, str], body: bytes, secret: str) -> Delivery | None:
    """The push, or None for a genuine delivery of another event, such as a ping."""
    headers = {name.lower(): value for name, value in headers.items()}
    host = next((host for host in _SIGNATURES if f"x-{host}-event" in headers), "github")
    header, prefix = _SIGNATURES[host]
    expected = prefix + hmac.new(secret.encode(), body, "sha256").hexdigest()
    given = headers.get(header, "").encode(errors="replace")
    is_json = headers.get("content-type", "").partition(";")[0].strip().lower() == "application/json"
    as_json = "Set the webhook's content type to application/json."
    if not (secret and hmac.compare_digest(given, expected.encode())):
        raise NotAllowedError(
            "the delivery's signature is missing or wrong",
            # Gitea signs a form's JSON, and not the body that it sends.
            hint="Give the webhook the same secret as this server." if is_json else as_json,
        )
    if not is_json:
        raise InputError("the delivery is not JSON", hint=as_json)
    if headers.get(f"x-{host}-event") != "push":
        return None
    try:
        push: _GiteaBody | _GitHubBody = (
            msgspec.json.decode(body, type=_GitHubBody)
            if host == "github"
            else msgspec.json.decode(body, type=_GiteaBody)
        )
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"the delivery is not a push as {host} writes one: {error}") from error
    repository, pusher = push.repository, push.pusher
    # A mirror's sync is sent in its owner's name, and `ghost` stands in for any account that has gone.
    if repository.mirror or repository.mirror_url or (pusher and pusher.login.lower() == "ghost"):
        pusher = None
    id = headers.get(f"x-{host}-delivery", "")[:100]
    return Delivery(id, repository, pusher, push.ref, push.before, push.after)


FETCH_TIMEOUT_S = 1800
_CERTIFICATES = ("GIT_SSL_CAINFO", "GIT_SSL_CAPATH")
_CONFIG = {
    "http.followRedirects": "false",
    "http.lowSpeedLimit": "1",
    "http.lowSpeedTime": "60",
    "gc.auto": "0",
    "maintenance.auto": "false",
    "core.hooksPath": os.devnull,
}


@dataclass(frozen=True, slots=True)
class Host:
    """The one place that repositories are fetched from, and the token that reads its private ones."""

    url: str
    token: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        if not re.fullmatch(r"(?i)https?://[^\s@?#/\\]+(/[^\s@?#\\]*)?", self.url):
            raise InputError(
                "the code host must be an http or https address, with no password or query in it",
                hint="Write it like https://git.example.org.",
            )

    def address(self, full_name: str) -> str:
        if not re.match(FULL_NAME, full_name):
            raise InputError(f"{full_name!r} is not a repository's name, like owner/name")
        scheme, _, rest = self.url.rstrip("/").partition(":")
        return f"{scheme.lower()}:{rest}/{full_name}.git"


class Mirror:
    def __init__(self, path: Path, host: Host) -> None:
        self.path, self._host = path.absolute(), host
        config = dict(_CONFIG)
        if host.token:
            pair = base64.b64encode(f"x-access-token:{host.token}".encode()).decode()
            config["http.extraHeader"] = f"Authorization: Basic {pair}"
        self._environment = {
            name: value
            for name, value in os.environ.items()
            if name in _CERTIFICATES or not name.startswith(("GIT_", "SSH_ASKPASS", "FIRSTHAND_"))
        }
        self._environment |= {
            "GIT_DIR": str(self.path),
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_ALLOW_PROTOCOL": urlsplit(host.url).scheme,
            "GIT_TERMINAL_PROMPT": "0",
            "HOME": str(self.path),  # which has no .netrc
            "GIT_CONFIG_COUNT": str(len(config)),
        }
        for number, (key, value) in enumerate(config.items()):
            self._environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}

    def fetch(self, full_name: str, commits: Iterable[str], default_branch: str = "") -> None:
        """Take every branch and tag, and those of these commits that are on none but the host still has."""
        address, commits = self._host.address(full_name), list(dict.fromkeys(commits))
        algorithm = "sha256" if any(len(commit) == 64 for commit in commits) else "sha1"
        fetch = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules")
        refs = [f"+refs/{kind}/*:refs/{kind}/*" for kind in ("heads", "tags")]
        made = self._git("init", "--quiet", "--bare", "--template=", f"--object-format={algorithm}")
        if why := made or self._git(*fetch, "--prune", "--", address, *refs):
            raise FirsthandError(
                f"cannot fetch {address}: {why}",
                hint="Check the code host's address (redirects are not followed) and its token.",
            )
        if default_branch.isprintable():
            self._git("symbolic-ref", "HEAD", f"refs/heads/{default_branch}")
        for commit in commits:
            if not self.holds(commit):
                self._git(*fetch, "--", address, commit)

    def holds(self, commit: str) -> bool:
        """All zeros, which stand for no commit, are always held."""
        return not commit.strip("0") or not self._git("cat-file", "-e", "--", commit)

    def move(self, ref: str, commit: str) -> None:
        """Point a ref at a commit, if that is here. All zeros deletes the ref."""
        self._git("update-ref", "--no-deref", "--", ref, commit)

    def _git(self, *arguments: str) -> str:
        """Why it failed, or "" if it did not."""
        if (program := shutil.which("git")) is None:
            raise FirsthandError("fetching a repository needs the git program", hint="Install git.")
        try:
            done = subprocess.run(
                [program, *arguments],
                env=self._environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=FETCH_TIMEOUT_S,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return f"it took over {FETCH_TIMEOUT_S // 60} minutes"
        # Only the last line, which is git's own: the ones before it may be the host's.
        why = shown(done.stderr).strip().rpartition("\n")[2][:500]
        if "could not read Username" in why:
            return "it is private or has gone, and no token opens it"
        return (why or "git failed") if done.returncode else ""
