"""The verdict rule. It is the same for every judge, and only a passage found on an opened page moves it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from firsthand.commands.check.result import paths_among
from firsthand.commands.check.statuses.evidence import NO_RULINGS, Rulings
from firsthand.commands.falsify.model import (
    CONTRARY,
    Assessment,
    Delta,
    Opinion,
    PlannedClaim,
    Relation,
    Search,
    Source,
    Verdict,
)
from firsthand.commands.falsify.offers import checked, is_trusted, origins_of
from firsthand.commands.grade.rule.link_evidence import ruling_in_words
from firsthand.commands.grade.rule.rewriting import LoadEncoder, no_encoder
from firsthand.model import Origin, Overrule
from firsthand.pages.page import Page
from firsthand.sources.keys import source_key
from firsthand.text.numbers import figures
from firsthand.text.words import NEGATION_TERMS, terms

_NAMED = 3
_UNCOMPARED = "one page may be a rewrite of another, as meaning was not compared"
_MIN_SHARED_TERMS = 0.25


def assess(
    claim: PlannedClaim,
    search: Search,
    opinions: Sequence[Opinion],
    trusted: Sequence[str] = (),
    rulings: Rulings = NO_RULINGS,
    encoder: LoadEncoder = no_encoder,
) -> Assessment:
    """One claim's verdict. Judges are told apart by name, and `_has_vote` says whose word is weighed."""
    pages = {hit.page.url: hit.page for hit in search.hits}
    ruled = rulings.on(pages)
    sources = checked(claim.text, opinions, pages, ruled.retracted)
    voters = [opinion for opinion in opinions if _has_vote(opinion, claim.text, sources, pages)]
    executed = max([search.executed, *(opinion.queries or () for opinion in voters)], key=len)
    search = replace(search, executed=executed)
    blank = Assessment(claim, Verdict.INCONCLUSIVE, "", "", Delta.UNCHANGED, search.executed, tuple(sources))
    against = [source for source in sources if source.counts and source.relation in CONTRARY]
    if against and 2 * len(_judges(against)) >= len(voters):
        return _adverse(blank, against, pages, voters, trusted, ruled.overrules, encoder)
    if why := _untested(claim, search, opinions, voters, sources):
        return replace(blank, basis=f"Not tested: {why.rstrip('.')}.", tested=False)
    if why := _unfinished(claim, search, voters, sources):
        return replace(blank, basis=f"{why.rstrip('.')}.")
    return _survived(blank, against, pages, len(voters), ruled.overrules, encoder)


def _judges(sources: Sequence[Source]) -> set[str]:
    return {judge for source in sources for judge in source.judges}


def _has_vote(opinion: Opinion, claim: str, sources: Sequence[Source], pages: Mapping[str, Page]) -> bool:
    """We saw none of an analyst's searching, so it votes only with a quote that was found on its page."""
    if opinion.queries is None:
        return bool(opinion.offers or not opinion.fault)
    own = (source for source in sources if source.counts and opinion.judge in source.judges)
    return any(source.relation in CONTRARY or _on_subject(claim, [pages[source.url]]) for source in own)


def _untested(
    claim: PlannedClaim,
    search: Search,
    opinions: Sequence[Opinion],
    voters: Sequence[Opinion],
    sources: Sequence[Source],
) -> str:
    if not voters and any(one.offers or (one.queries and not one.fault) for one in opinions):
        notes = (f" (at {one.url or 'no address'}, {one.note})" for one in sources if one.note)
        return f"no quote on the claim's subject was handed in and found on its page{next(notes, '')}"
    if not search.executed:
        if search.failed:
            return f"every search failed ({search.failed[0][1]})"
        return next((opinion.fault for opinion in opinions if opinion.fault), "no search was run")
    if search.hits and not any(hit.page.text for hit in search.hits):
        return f"no page could be read ({search.hits[0].page.reason or 'no text'})"
    if not any(opinion.offers for opinion in voters):
        if not search.hits:
            return f"no page came of {_queries(len(set(search.executed)))}, so nothing was read"
        if not _on_subject(claim.text, [hit.page for hit in search.hits]):
            return "no page that was found is on the claim's subject"
    if not voters:
        return f"no judge answered ({opinions[0].fault})" if opinions else "there was no judge"
    return ""


def _on_subject(claim: str, pages: Sequence[Page]) -> bool:
    """A search returns its best pages however poor they are, and a stray shared word is no test."""
    wanted = set(terms(claim)) - NEGATION_TERMS
    needed = max(min(2, len(wanted)), _MIN_SHARED_TERMS * len(wanted))
    shared = (wanted.intersection(terms(f"{page.title} {page.text}")) for page in pages)
    return any(len(each) >= needed for each in shared)


def _unfinished(
    claim: PlannedClaim, search: Search, voters: Sequence[Opinion], sources: Sequence[Source]
) -> str:
    ran = len(set(search.executed))
    if doubts := [source for source in sources if source.relation in CONTRARY and not source.counts]:
        why = f"at {doubts[0].url}, {doubts[0].note}" if doubts[0].url else "it has no address"
        return f"The evidence offered against it does not count: {why}"
    if ran < len(claim.queries):
        why = f" ({search.failed[0][1]})" if search.failed else ""
        return f"Only {ran} of {len(claim.queries)} queries ran{why}"
    if all(opinion.fault for opinion in voters):
        return f"The judging was not finished: {voters[0].fault}"
    return ""


def _queries(number: int) -> str:
    return f"{number} {'query' if number == 1 else 'queries'}"


def _survived(
    blank: Assessment,
    outvoted: Sequence[Source],
    pages: Mapping[str, Page],
    voters: int,
    overrules: Sequence[Overrule],
    encoder: LoadEncoder,
) -> Assessment:
    read = sum(bool(page.text) for page in pages.values())
    effort = f"{_queries(len(blank.queries_executed))} and {read} {'page' if read == 1 else 'pages'} read"
    if outvoted:
        vote = f"{len(_judges(outvoted))} of {voters} judges"
        sources = tuple(
            replace(source, counts=False, note=f"outvoted: only {vote} found against the claim")
            if source in outvoted
            else source
            for source in blank.sources
        )
        basis = f"After {effort}, only {vote} found against it ({outvoted[0].url}); that is no proof."
        return replace(blank, verdict=Verdict.SURVIVED, basis=basis, sources=sources)
    # Finding the claim's own sources again adds nothing to it.
    own = {source_key(url) or url for url in blank.claim.target.urls}
    support = [source for source in blank.sources if source.counts and source.relation is Relation.SUPPORTS]
    found, uncompared = origins_of(blank.claim.text, support, pages, overrules, encoder)
    further = tuple(
        origin for origin in found if own.isdisjoint(source_key(url) or url for url in origin.members)
    )
    origins = paths_among(further, uncompared)
    backing = f", and {origins} further origins support it" if origins > 1 else ""
    if origins <= 1 < paths_among(further):
        backing = f", and {_UNCOMPARED}"
    return replace(
        blank,
        verdict=Verdict.SURVIVED,
        basis=f"Nothing contrary came of {effort}{backing}; that is no proof.",
        delta=Delta.UPGRADE if origins > 1 else Delta.UNCHANGED,
        supporting_origins=origins,
        origins=further,
    )


def _adverse(
    blank: Assessment,
    against: Sequence[Source],
    pages: Mapping[str, Page],
    voters: Sequence[Opinion],
    trusted: Sequence[str],
    overrules: Sequence[Overrule],
    encoder: LoadEncoder,
) -> Assessment:
    text = blank.claim.text
    head_on = [source for source in against if source.relation is Relation.DISCONFIRMS]
    origins, uncompared = origins_of(text, against, pages, overrules, encoder)
    denying = [origin for origin in origins if any(source.url in origin.members for source in head_on)]
    refuting = [origin for origin in denying if origin.shown]
    refuting_paths = paths_among(refuting, uncompared)
    are_several = refuting_paths > 1
    vouched = [source for source in head_on if is_trusted(pages[source.url], trusted)]
    votes = len(_judges(head_on))
    falsified = 2 * votes > len(voters) and (are_several or bool(vouched) or votes > 1)
    best = (vouched or against)[0]
    local = {opinion.judge for opinion in voters if opinion.is_local_model}
    model_alone = not falsified and _judges(against) <= local
    if not falsified:
        basis = _weakened(best, len(_judges(against)), votes, len(voters), model_alone, len(denying))
    elif are_several:
        named = ", ".join(origin.first for origin in refuting[:_NAMED])
        basis = f"Contradicted from {refuting_paths} origins that each show a source: {named}"
    elif vouched:
        basis = f"Contradicted by {best.url}, a source marked as trusted"
    else:
        basis = f"Contradicted by {best.url}, as {votes} of {len(voters)} judges found"
    if refuting[1:] and not falsified and not are_several:
        basis += f"; {_UNCOMPARED}"
    counted = {source.url for source in against}
    if (paths := paths_among(origins, uncompared)) < (read := len(counted)):
        are = "are" if paths == len(origins) else "show"
        basis += f" ({read} contrary pages {are} {paths} {'origin' if paths == 1 else 'origins'})"
    for ruling in (
        ruling for ruling in overrules if ruling.a != ruling.b and {ruling.a, ruling.b} <= counted
    ):
        basis += f"; {ruling_in_words(ruling)}"
    rest = [_echo(source, against, origins) for source in blank.sources if source is not best]
    return replace(
        blank,
        verdict=Verdict.FALSIFIED if falsified else Verdict.WEAKENED,
        basis=f"{basis.rstrip('.')}.",
        stands_if=_stands_if(text, best, voters, paths_among(origins, uncompared) - 1),
        delta=Delta.QUARANTINE if falsified else Delta.DOWNGRADE,
        sources=(best, *rest),
        contrary_origins=paths_among(origins, uncompared),
        origins=origins,
        model_alone=model_alone,
    )


def _weakened(best: Source, adverse: int, refuting: int, voters: int, model_alone: bool, groups: int) -> str:
    does = {Relation.DISCONFIRMS: "Contradicted", Relation.WEAKENS: "Qualified"}
    basis = f"{does.get(best.relation, 'Explained otherwise')} by {best.url}"
    if voters > 1:
        return f"{basis}; {adverse} of {voters} judges found against it, {refuting} of them head-on"
    if best.relation is Relation.DISCONFIRMS:
        basis += ", but independence was not shown" if groups > 1 else ", but from one origin only"
    return basis + (", on the local judge's word alone" if model_alone else "")


def _echo(source: Source, against: Sequence[Source], origins: Sequence[Origin]) -> Source:
    for origin in origins if source in against else ():
        if source.url in origin.members and source.url != origin.first:
            return replace(source, note=f"one origin with {origin.first}")
    return source


def _stands_if(claim: str, best: Source, voters: Sequence[Opinion], others: int) -> str:
    for offer in (offer for opinion in voters for offer in opinion.offers):
        if (
            offer.stands_if
            and offer.relation is best.relation
            and offer.snippet.strip().startswith(best.snippet)
        ):
            return offer.stands_if
    passage = f"“{best.snippet}” ({best.url})"
    if best.relation is Relation.WEAKENS:
        condition = f"The claim is narrowed to allow for {passage}, or that limit does not apply to it"
    elif best.relation is Relation.ALTERNATIVE:
        condition = f"The other explanation, {passage}, is ruled out"
    elif ours := [
        each.text for each in figures(claim) if each.text not in best.snippet and figures(best.snippet)
    ]:
        condition = f"{passage} is wrong, or measures another thing or period than the claim's {ours[0]}"
    else:
        condition = f"{passage} is wrong, or is about another case, group or period than the claim"
    more = (
        f"; and likewise for {others} more contrary {'origin' if others == 1 else 'origins'}"
        if others
        else ""
    )
    return f"{condition}{more}."
