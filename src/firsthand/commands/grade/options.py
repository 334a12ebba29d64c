"""What can be chosen about `grade`, and about `ledger add`, which reads the same tables."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Literal

from firsthand.model import LinkKind, Progress, no_progress
from firsthand.options import ANYONE, REQUEST, SETTINGS, Option, Section, Valid
from firsthand.parallel.cluster import Cluster
from firsthand.shared_options import CLUSTERS, GATE, File, ReadingTables

if TYPE_CHECKING:
    from firsthand.files.tables.reader import Inputs

_GRADING = Section("Grading", 1)
_ADDING = Section("Adding", 1)


@dataclass(frozen=True, kw_only=True, repr=False)
class Grading(ReadingTables):
    """The options that `kit` has too."""

    rule: Annotated[
        Literal["origins", "v3"],
        Option(
            _GRADING,
            "The grading rule. v3 gives the count of ccsi/evidence-collapse version 3.",
            "RULE",
            who=SETTINGS | REQUEST,
        ),
    ] = "origins"
    rule_version: Annotated[
        int | None,
        Option(
            _GRADING,
            "An earlier version of the rule. Version 1 of origins counts every origin, shown or not.",
            "N",
            who=SETTINGS | REQUEST,
        ),
    ] = None
    by: Annotated[
        str | None,
        Option(
            _GRADING,
            "The column that groups items into claims. The default is claim; without one, all items are one "
            "group.",
            "COLUMN",
            who=ANYONE,
        ),
    ] = None
    claim: Annotated[
        str | None,
        Option(
            _GRADING,
            "Grade only this claim, in any case or spacing.",
            "TEXT",
            who=ANYONE,
            max_characters=10_000,
        ),
    ] = None
    about: Annotated[
        str | None,
        Option(
            _GRADING,
            "Find the items on this claim, put each for or against it, and grade only those. It ignores a "
            "stance column, and does not go with --by, --claim, --cluster, --require-provenance or "
            "--rule v3.",
            "SENTENCE",
            who=ANYONE,
            max_characters=1000,
        ),
    ] = None
    find_claims: Annotated[
        bool,
        Option(
            _GRADING,
            "Find the claims that are going round, and rank them by many echoes on few origins. It has "
            "the same restrictions as --about.",
            who=ANYONE,
        ),
    ] = False
    ignore: Annotated[
        Iterable[LinkKind | str],
        Option(_GRADING, "Do not link items by this kind.", "KIND", who=SETTINGS | REQUEST, each=LinkKind),
    ] = ()
    value: Annotated[
        str | None,
        Option(
            _GRADING,
            "Give each claim a consensus of this column's figures, one voice an origin.",
            "COLUMN",
            who=SETTINGS | REQUEST,
        ),
    ] = None
    rings: Annotated[
        bool,
        Option(
            _GRADING,
            "Count accounts that act together once. They are looked for across all claims.",
            who=SETTINGS | REQUEST,
        ),
    ] = False
    ring_events: Annotated[
        "Inputs | None",
        Option(
            _GRADING, "Look for rings in these events or posts instead. Implies --rings.", "FILE", file=True
        ),
    ] = None
    window: Annotated[
        float | None,
        Option(
            _GRADING,
            "For rings: acts this close are together. The default is 60.",
            "SECONDS",
            who=SETTINGS | REQUEST,
        ),
    ] = None
    fdr: Annotated[
        float | None,
        Option(
            _GRADING,
            "For rings: the false discovery rate of pairs. The default is 0.01.",
            "SHARE",
            who=SETTINGS | REQUEST,
        ),
    ] = None
    ledger: Annotated[
        File | None,
        Option(
            _GRADING,
            "Honour this ledger's retractions and overrules. With no file, grade its items.",
            "PATH_OR_URL",
        ),
    ] = None
    at: Annotated[
        str | datetime | None,
        Option(
            _GRADING,
            "Take the ledger as it stood then, such as 2026-03-01T14:30Z. With no zone it is UTC, and a bare "
            "date means the end of that day.",
            "TIME",
            who=SETTINGS | REQUEST,
        ),
    ] = None
    min_paths: Annotated[
        int | None,
        Option(
            GATE,
            "Fail the gate if any claim has fewer paths (shown origins) than this.",
            "N",
            who=ANYONE,
            valid=Valid(lambda paths: paths >= 0, "a whole number, 0 or more"),
        ),
    ] = None
    require_provenance: Annotated[
        bool,
        Option(
            GATE,
            "Gate on roots with valid provenance, in place of paths: 2 a claim, or --min-paths.",
            who=SETTINGS | REQUEST,
        ),
    ] = False


@dataclass(frozen=True, repr=False)
class GradeOptions(Grading):
    inputs: "Inputs | None" = None
    _: KW_ONLY
    cluster: Annotated[
        Cluster | None,
        Option(
            _GRADING,
            f"Read and grade on the workers of {CLUSTERS} It reads files only, and does not go with --rings, "
            "--value or --require-provenance.",
            "ADDRESS",
            keyword_help=f"Read and grade on the workers of {CLUSTERS} A `distributed.Client` will do "
            "too. The workers keep the texts, and a local cluster runs, until nothing refers to the grade "
            "or its claims.",
        ),
    ] = None
    progress: Progress = no_progress


@dataclass(frozen=True, kw_only=True, repr=False)
class AddOptions(ReadingTables):
    """Keywords of `Ledger.add`."""

    replace: Annotated[
        bool, Option(_ADDING, "Take an item in place of the one with its id and other content.", who=REQUEST)
    ] = False
    restore: Annotated[bool, Option(_ADDING, "Bring back items that were retracted.", who=REQUEST)] = False
    by: Annotated[
        str | None,
        Option(
            _ADDING,
            "The column that groups items into claims. The default is claim.",
            "COLUMN",
            who=SETTINGS | REQUEST,
        ),
    ] = None
    value: Annotated[
        str | None,
        Option(
            _ADDING, "The column of figures, for a table that has no text.", "COLUMN", who=SETTINGS | REQUEST
        ),
    ] = None
