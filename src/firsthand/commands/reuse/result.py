"""What a scan of repositories found, and what it could not see."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from firsthand.commands.reuse.disputes import Dispute, Outcome, as_ruled
from firsthand.commands.reuse.forks import Fork
from firsthand.commands.reuse.model import Edge, Repository, RepositoryRole, Reuse
from firsthand.gate import Gate, GateOutcome


@dataclass(frozen=True, slots=True)
class Scan:
    """The result of `scan`: the repositories, and the reuse that was found among them."""

    repositories: tuple[Repository, ...]
    edges: tuple[Edge, ...]
    files: int = 0  # versions of files compared
    without_code: tuple[str, ...] = ()  # the repositories of which no file was compared
    skipped: Mapping[str, int] = field(default_factory=dict)  # by reason
    warnings: tuple[str, ...] = ()
    disputes: tuple[Dispute, ...] = ()  # none without a ledger
    sources: Mapping[str, str] = field(default_factory=dict, repr=False)  # each matched file's text, by blob
    gate: GateOutcome | None = field(default=None, compare=False)  # under the run's `fail_on`
    forks: tuple[Fork, ...] = ()  # the repositories that share history

    @property
    def untested(self) -> str:
        """Why no copy could have been found; empty if one could."""
        roles = [each.role for each in self.repositories if each.name not in self.without_code]
        if not self.files:
            return "no file of code was read"
        if len(self.repositories) < 2:
            return "copies are found between repositories, and there is only one"
        if len(roles) < 2:
            return "copies are found between repositories, and only one has code"
        if RepositoryRole.MEMBER not in roles:
            return "only upstreams and starter code have code, and those are never taken for copies"
        if len(roles) - roles.count(RepositoryRole.STARTER) < 2:
            return "copies are found between repositories, and only one is not starter code"
        return ""

    @property
    def counts(self) -> dict[Reuse, int]:
        """Edges by state. What left the host or came from outside is unknown for every repository."""
        return {
            Reuse.DECLARED: sum(edge.state is Reuse.DECLARED for edge in self.edges),
            Reuse.DETECTED: sum(edge.state is Reuse.DETECTED for edge in self.edges),
            Reuse.UNOBSERVED: len(self.repositories),
        }


Ends = tuple[str, str]


class Barred(StrEnum):
    """What a gate can fail on."""

    COPY = "copy"
    FLAG = "flag"


def by_ends(scan: Scan) -> dict[Ends, Dispute]:
    return {(each.origin, each.consumer): each for each in scan.disputes}


def ruled_edges(scan: Scan) -> dict[Edge, Dispute | None]:
    """Each edge as reports show it, from the origin that a moderator credited, with its dispute."""
    disputes = by_ends(scan)
    found = ((edge, disputes.get((edge.origin, edge.consumer))) for edge in scan.edges)
    return {as_ruled(edge, dispute.credited if dispute else ""): dispute for edge, dispute in found}


def settled(scan: Scan) -> dict[Ends, Dispute]:
    """The resolved disputes, but for those in which more has been found since."""
    return {ends: each for ends, each in by_ends(scan).items() if each.resolution and not each.review}


def failing(scan: Scan, barred: Collection[Barred]) -> list[Edge]:
    """Undeclared copies that are not settled, and flagged edges that were not found to be no copy."""
    closed = settled(scan)
    cleared = {ends for ends, each in closed.items() if each.status.value != Outcome.CREDITED.value}
    return [
        edge
        for edge in scan.edges
        for ends in [(edge.origin, edge.consumer)]
        if (Barred.COPY in barred and edge.state is Reuse.DETECTED and ends not in closed)
        or (Barred.FLAG in barred and edge.flags and ends not in cleared)
    ]


def gate(scan: Scan, barred: Collection[Barred], *, indexing: bool = False) -> Gate[Edge]:
    """`indexing` is a scan into a ledger, where one repository alone is an ordinary use."""
    if failed := failing(scan, barred):
        return Gate("fail", tuple(failed))
    if scan.untested and (barred or not indexing):
        return Gate("untested")
    return Gate("pass" if barred else None)
