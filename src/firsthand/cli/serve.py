"""`firsthand serve` and `firsthand mcp`."""

import os
import socket
from contextlib import suppress
from importlib.util import find_spec
from typing import Annotated

from cyclopts import Group, Parameter, validators

from firsthand.cli.flags import Repeated, TrustedKeys
from firsthand.cli.ledger_flags import DEFAULT_WHERE, Where
from firsthand.cli.messages import ExitStatus, say, warn
from firsthand.commands.check.options import Reviewing, ServedChecks
from firsthand.errors import InputError, missing_extra
from firsthand.options import SETTINGS

EXAMPLES = """Examples:

  firsthand account add NAME --role moderator

  firsthand serve

  firsthand serve --ledger postgresql://localhost/firsthand --server-name review.example.org"""

_SERVING = Group("Serving", sort_key=1)
_POSITIVE = Parameter(group=_SERVING, validator=validators.Number(gt=0))


def serve(
    *,
    host: Annotated[str, Parameter(group=_SERVING, metavar="ADDRESS")] = "127.0.0.1",
    port: Annotated[
        int, Parameter(group=_SERVING, metavar="N", validator=validators.Number(gte=0, lte=65535)), SETTINGS
    ] = 8000,
    server_name: Annotated[Repeated, Parameter(group=_SERVING, metavar="HOST")] = (),
    job_workers: Annotated[int, _POSITIVE, Parameter(metavar="N"), SETTINGS] = 1,
    job_timeout: Annotated[float, _POSITIVE, Parameter(metavar="SECONDS"), SETTINGS] = 3600,
    max_upload: Annotated[int, _POSITIVE, Parameter(metavar="MB"), SETTINGS] = 50,
    rate: Annotated[int, _POSITIVE, Parameter(metavar="N"), SETTINGS] = 1200,
    code_host: Annotated[str | None, Parameter(group=_SERVING, metavar="URL")] = None,
    where: Where = DEFAULT_WHERE,
    checking: ServedChecks,
) -> ExitStatus:
    """Run the review app and the HTTP API on a shared ledger.

    Parameters
    ----------
    host
        The address to listen on. The default is reached only from this machine.
    port
        The port to listen on; 0 takes a free one.
    server_name
        A name that people reach the server by, besides localhost; repeatable.
    job_workers
        How many long jobs run at once. One more worker takes grades, plans, verifications and additions.
    job_timeout
        The time allowed for a job.
    max_upload
        The largest file taken.
    rate
        Requests a minute for each account.
    code_host
        Take push webhooks from this Gitea, Forgejo or GitHub, signed with FIRSTHAND_HOOK_SECRET.
        FIRSTHAND_CODE_TOKEN opens its private repositories.
    """
    if not all(map(find_spec, ("fastapi", "uvicorn", "python_multipart"))):
        raise missing_extra("serve", "server")
    secret, token = (
        os.environ.get(f"FIRSTHAND_{name}", "").strip() for name in ("HOOK_SECRET", "CODE_TOKEN")
    )
    if code_host and not secret:
        raise InputError("--code-host needs the webhook's secret", hint="Put it in FIRSTHAND_HOOK_SECRET.")

    import uvicorn

    from firsthand.commands.reuse.code.webhooks import Host
    from firsthand.ledger.accounts import accounts
    from firsthand.ledger.jobs import in_charge
    from firsthand.server.app import create_app
    from firsthand.server.settings import MB, ServerSettings

    name = f"[{host}]" if ":" in host else host
    settings = ServerSettings(
        ledger=where.ledger,
        hosts=(name, *server_name),
        checking=checking,
        workers=job_workers,
        job_timeout_s=job_timeout,
        max_upload_bytes=max_upload * MB,
        rate=rate,
        code_host=Host(code_host, token) if code_host else None,
        hook_secret=secret,
    )
    app = create_app(settings)
    with _listening(host, port) as listener, suppress(KeyboardInterrupt):
        with in_charge(where.ledger):  # a ledger that is unreadable or in use is an error, not a traceback
            pass
        if all(account.revoked for account in accounts(where.ledger)):
            warn("nobody can sign in yet: run `firsthand account add NAME --role moderator` on this ledger")
        say(f"firsthand: serving on http://{name}:{listener.getsockname()[1]}")
        config = uvicorn.Config(app, log_level="warning", server_header=False, timeout_graceful_shutdown=5)
        uvicorn.Server(config).run([listener])
    return ExitStatus.DONE


def _listening(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        hint = "Choose another --host or --port."
        raise InputError(f"cannot listen on {host}, port {port}: {error}", hint=hint) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or a reply's body waits 40 ms for an ACK
    return listener


MCP_EXAMPLES = """Examples:

  firsthand mcp

  firsthand mcp --root ~/research --searxng-url http://localhost:8080"""


def mcp(
    *,
    root: Annotated[str | None, Parameter(metavar="FOLDER")] = None,
    ledger: Annotated[str | None, Parameter(metavar="PATH_OR_URL")] = None,
    key: TrustedKeys = (),
    checking: ServedChecks,
    reviewing: Reviewing,
) -> ExitStatus:
    """Serve an agent over the Model Context Protocol, on standard input and output.

    Reviewers are asked only in a deep check.

    Parameters
    ----------
    root
        Let the tools read files under this folder. Without it they read none.
    ledger
        Honour this ledger's overrules and retractions. It is only read.
    """
    if find_spec("mcp") is None:
        raise missing_extra("the MCP server", "mcp")

    from firsthand.files.signing import public_key
    from firsthand.mcp.root import Root
    from firsthand.mcp.server import create_server
    from firsthand.mcp.tools import Tools

    for each in key:
        public_key(each)
    create_server(Tools(Root.named(root), checking, reviewing, ledger, key)).run("stdio")
    return ExitStatus.DONE
