"""Every rule that a result or a bundle may name. A released version never changes: add a new one."""

from dataclasses import dataclass

from firsthand.commands.grade.rule.rewrite_scores import AlignedPassage


@dataclass(frozen=True, slots=True)
class RuleVersion:
    """One version of a rule, as the settings that the code runs with."""

    name: str  # what a user calls it
    id: str
    version: int
    reading: int = 1  # of numbers and negation
    sees_variation: bool = False  # look-alike letters, tags and a word or two do not make a text new
    reads_accounts: bool = False  # in a platform's address; and an @name is a source only if credited
    compares_meaning: bool = False  # it has the `rewrite` link
    needs_basis: bool = False  # only an origin that shows what it rests on is a path
    leaves_out_totals: bool = False  # a table's own total or average is not graded
    reads_boilerplate: bool = False  # a passage that says the claim, or shows evidence, is never boilerplate
    joins_references: bool = False  # those that an item gives side by side, as a DOI and a PMID, are one work


V3 = RuleVersion("v3", "ccsi/evidence-collapse", 3)
# Version 1 makes its `credit` link item by item, from `sources/named_works.py`, and not between groups.
ORIGINS_1 = RuleVersion("origins", "firsthand/origins", 1)
ORIGINS_2 = RuleVersion(
    "origins",
    "firsthand/origins",
    2,
    reading=2,
    sees_variation=True,
    reads_accounts=True,
    compares_meaning=True,
    needs_basis=True,
    leaves_out_totals=True,
    reads_boilerplate=True,
    joins_references=True,
)

VERSIONS = {(rule.id, rule.version): rule for rule in (ORIGINS_1, ORIGINS_2, V3)}
LATEST = {rule.name: rule for rule in VERSIONS.values()}


@dataclass(frozen=True, slots=True)
class MeaningBudget:
    """How much is compared. The limits count groups and not items, so copies use none of it."""

    groups: int = 10_000  # in an input with more, nothing is compared
    groups_a_claim: int = 1_000  # nor on a side of a claim that has more
    characters: int = 750_000  # that the model reads


@dataclass(frozen=True, slots=True)
class ScoredRewrite:
    """An item that the model found to be a rewrite of another item of its claim."""

    claim: str
    item: str
    earlier: str
    score: float
    matches: tuple[AlignedPassage, ...]


@dataclass(frozen=True, slots=True)
class Meaning:
    """What became of each group that the other links left, wherever a side of a claim had several."""

    model: str | None = None  # None where none was run
    budget: MeaningBudget = MeaningBudget()
    compared: int = 0
    too_short: int = 0
    past_budget: int = 0
    without_model: int = 0
    unavailable: str | None = None  # why there was no model, where one was needed
    rewrites: tuple[ScoredRewrite, ...] = ()

    @property
    def not_compared(self) -> int:
        return self.too_short + self.past_budget + self.without_model
