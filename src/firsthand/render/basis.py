"""What an origin rests on, worded alike in every report. Users' text in it is for each form to escape."""

from collections.abc import Sequence

from firsthand.model import Basis, Origin
from firsthand.render.text import counted, one_line
from firsthand.sources.address import host_of

_NAME_CHARACTERS = 60
_NAMED = 3


def origin_name(origin: Origin, speaker: str = "") -> str:
    """The party that it rests on. Where that has no name, the `speaker` who shows the basis, or their id."""
    return one_line(origin.source or speaker or origin.basis_item or origin.first, _NAME_CHARACTERS)


def basis_phrase(origin: Origin) -> str:
    """The basis as it follows the origin's name; empty under a rule that does not ask for one."""
    return {
        Basis.OWN: "own evidence",
        Basis.CREDITED: "credited, outside the input",
        Basis.UNSOURCED: "names no source",
        None: "",
    }[origin.basis]


def credit_chain(origin: Origin, reached: str) -> list[str]:
    """The steps from the source to what it `reached`, such as `36 items`; none where nobody is credited.

    Those who passed it on are one step, since they need not have had it from each other.
    """
    if origin.basis is not Basis.CREDITED and not origin.via:
        return []
    relays = ", ".join(one_line(name, _NAME_CHARACTERS) for name in origin.via)
    return [origin_name(origin), *([f"via {relays}"] if relays else []), reached]


def some_names(names: Sequence[str], total: int) -> str:
    """`A`, `A and B`, or the first few of `total` names and the number of the others."""
    named = list(names[:_NAMED])
    if others := total - len(named):
        named.append(f"{others:,} {'other' if others == 1 else 'others'}")
    return " and ".join(filter(None, [", ".join(named[:-1]), *named[-1:]]))


_LISTED = 5


def site_or_source(origin: Origin) -> str:
    address = origin.basis_item or origin.first
    return origin_name(origin, "" if address.startswith("given:") else host_of(address).removeprefix("www."))


def tally(origins: Sequence[Origin], noun: str = "page") -> str:
    """As "5 pages → 1 origin: CNN. 2 more name no source." Empty where the rule asked for no basis."""
    if not origins or origins[0].basis is None:
        return ""
    shown = [origin for origin in origins if origin.shown]
    pages = sum(len(origin.members) for origin in origins)
    if not shown:
        why = "none names a source" if pages > 1 else "it names no source"
        return f"{counted(pages, noun)} → no origin shown: {why}."
    silent = sum(len(origin.members) for origin in origins if not origin.shown)
    names = some_names(list(map(site_or_source, shown)), len(shown))
    rest = f" {silent:,} more {'name' if silent > 1 else 'names'} no source." if silent else ""
    return f"{counted(pages - silent, noun)} → {counted(len(shown), 'origin')}: {names}.{rest}"


def rests_on(origin: Origin) -> str:
    """A shown origin's name and basis, its chain of credit and the words that show it; else nothing."""
    if origin.basis in (None, Basis.UNSOURCED):
        return ""
    chain = " → ".join(credit_chain(origin, counted(len(origin.members), "page")))
    words = f"“{origin.basis_words}” ({origin.basis_item})" if origin.basis_words else ""
    return " · ".join(filter(None, (chain or site_or_source(origin), basis_phrase(origin), words)))


def origin_lines(origins: Sequence[Origin], noun: str = "page") -> list[tuple[str, str]]:
    """The tally and the largest shown origins, as labelled lines. One page that shows nothing needs none."""
    shown = sorted(filter(rests_on, origins), key=lambda origin: -len(origin.members))
    several = sum(len(origin.members) for origin in origins) > 1
    head = [("origins", said)] if several and (said := tally(origins, noun)) else []
    return head + [("origin", rests_on(origin)) for origin in shown[:_LISTED]]
