"""`firsthand rings`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Literal, get_args

from cyclopts import Parameter

from firsthand.cli.flags import FILE_OR_DASH, FORMAT, Everything, OutputName, inputs
from firsthand.cli.messages import ExitStatus, Meter, say, warn
from firsthand.cli.output import Output
from firsthand.commands.rings.options import RingsOptions
from firsthand.errors import InputError
from firsthand.options import SETTINGS

if TYPE_CHECKING:
    from firsthand.commands.rings.run import Coordination

Format = Literal["text", "json", "csv", "graphml", "html"]

EXAMPLES = """Examples:

  firsthand rings shares.csv

  firsthand rings posts.jsonl.gz --window 300 -o rings.html

  firsthand rings retweets.csv --edges-only --min-weight 2 -o network.graphml

  firsthand rings shares.csv --split 2026-03-01

  firsthand rings votes-june.csv --baseline votes-may.csv

  firsthand rings bids.xlsx --column author=Firm --column object=Lot --column time="""


def rings(
    *files: Annotated[str, FILE_OR_DASH, Parameter(name="EVENTS")],
    options: RingsOptions,
    everything: Everything = False,
    format: Annotated[Format | None, FORMAT, SETTINGS] = None,
    output: OutputName = None,
) -> ExitStatus:
    """Find accounts that act together more often than chance allows.

    Parameters
    ----------
    files
        A table of author, time and object, or of plain posts, in any form that grade reads;
        the CSV of coordination-network-toolkit; - for standard input.
        To compare periods, also a list of edges.
    """
    if not files:
        raise InputError("no events were given", hint="Name a file, or - for standard input.")
    target: Output[Format] = Output(output, inputs(*files, *options.files()), get_args(Format), format)

    from firsthand.commands.rings.report.wording import unseen
    from firsthand.commands.rings.run import run_rings

    with Meter() as progress:
        result = run_rings(replace(options, progress=progress))
    warn(*result.warnings, *(() if target.is_text else unseen(result)))
    target.write(_report(result, target, everything))
    if not result.events:
        say("firsthand: no row gave an event, so nothing was tested")
        return ExitStatus.UNFINISHED
    return ExitStatus.DONE


def _report(result: "Coordination", target: Output[Format], everything: bool) -> Iterator[str]:
    from firsthand.commands.rings.report import data, wording
    from firsthand.commands.rings.report.data import rings_json

    match target.format:
        case "text":
            return wording.rings_text(result, target.screen, everything=everything)
        case "json":
            return rings_json(result)
        case "csv":
            return data.rings_csv(result)
        case "graphml":
            return data.rings_graphml(result)
        case "html":
            from firsthand.commands.rings.report.html import rings_html

            return rings_html(result, everything=everything)
