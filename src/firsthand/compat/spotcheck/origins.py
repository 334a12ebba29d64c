"""The rule `firsthand/origins`: a row is an origin if nothing earlier explains it."""

from firsthand.commands.grade.rule.copying import COPY_SHARE
from firsthand.commands.grade.rule.declared import NO_THREAD, PLACEHOLDER_MARKS, ROW_NUMBER_DIGITS
from firsthand.compat.spotcheck.copies import partial_copies
from firsthand.compat.spotcheck.order import Row, citations, keys_of, time_order, works_first
from firsthand.compat.spotcheck.words import Text, read_text


def text_links(texts: list[Text], telling: list[list[str]], version: int) -> list[list[tuple[int, bool]]]:
    """For each text, strongest first: an earlier one that it copies, and whether it holds most of that."""
    links: list[list[tuple[int, bool]]] = [[] for _ in texts]
    first_with: dict[tuple[str, ...], int] = {}
    for number, text in enumerate(texts):
        if text.substantial and first_with.setdefault(text.wording, number) != number:
            links[number].append((first_with[text.wording], True))
    pairs = partial_copies({number: texts[number] for number in first_with.values()}, telling, version)
    share = {pair: len(found.shared) / found.shorter.size for pair, found in pairs.items()}
    for later, earlier in sorted(pairs, key=lambda pair: (-share[pair], pair[1])):
        links[later].append((earlier, len(pairs[later, earlier].shared) >= COPY_SHARE * texts[earlier].size))
    return links


def thread_of(row: Row) -> str:
    thread: str = row.get("thread", "")
    return "" if thread.lower().strip(PLACEHOLDER_MARKS) in NO_THREAD else thread


def declared_keys(row: Row, before: list[Row], threads: set[str], credited: set[str]) -> dict[str, set[str]]:
    """What a row declares, by kind of link, strongest first. `before` are those that could explain it."""
    thread = thread_of(row)
    # To name someone who has already spoken in the same thread is to address them, not to cite them.
    addressed = {
        f"@{name}"
        for other in before
        if thread and thread_of(other) == thread
        for name in keys_of(other, "authors")
    }
    may_be_row_number = row["id"].isdecimal() and len(row["id"]) <= ROW_NUMBER_DIGITS
    opened = set() if may_be_row_number else {row["id"]} & threads
    return {
        "source": set(keys_of(row, "is", "cites")) | (set(keys_of(row, "handles")) - addressed),
        "credit": set(keys_of(row, "credits", "credited_as")) & credited,
        "thread": ({thread} - {""}) | opened,
        "ring": set(keys_of(row, "rings")),
        "author": set(keys_of(row, "authors")),
        "publisher": set(keys_of(row, "publishers")),
        "funder": set(keys_of(row, "funders")),
    }


def declared_links(rows: list[Row], explains: list[bool], version: int) -> dict[int, int]:
    """For each row that has one, the first earlier row with which it shares a key of the strongest kind."""
    threads = {thread_of(row) for row in rows}
    # From version 2, credits tie whole groups, in a later step.
    credited = {key for row in rows for key in keys_of(row, "credits") if version == 1}
    first_holder: dict[tuple[str, str], int] = {}
    links: dict[int, int] = {}
    for number, row in enumerate(rows):
        declared = declared_keys(row, [rows[n] for n in range(number) if explains[n]], threads, credited)
        for kind, keys in declared.items():
            earlier = [first_holder[kind, key] for key in keys if (kind, key) in first_holder]
            if kind == "ring":  # never between two rows by one author
                earlier = [n for n in earlier if keys_of(rows[n], "authors") != keys_of(row, "authors")]
            if earlier:
                links.setdefault(number, min(earlier))
        if explains[number]:
            declared["source"] |= {f"@{name}" for name in keys_of(row, "authors")}  # a handle names its posts
            for kind, keys in declared.items():
                for key in keys:
                    first_holder.setdefault((kind, key), number)
    return links


def root_of(number: int, parent: dict[int, int]) -> int:
    while number in parent:
        number = parent[number]
    return number


def find_groups(
    given: list[Row], version: int, stance: str
) -> tuple[list[Row], dict[int, list[int]], set[int]]:
    """One side's rows in order, the members of each group by its first row, and the rows that are copies."""
    # 1. Order.
    by_id = {row["id"]: row for row in sorted(given, key=time_order) if row.get("stance", "for") == stance}
    cites = citations(list(by_id.values()))
    ids, circular = works_first(cites)
    rows = [by_id[name] for name in ids]

    # 2. Set aside: a row with too little to compare is never an origin and explains nothing.
    texts = [read_text(row.get("title", ""), row.get("content", ""), version) for row in rows]
    explains = [
        texts[n].substantial
        or bool(keys_of(row, "is", "cites", "credits"))
        or "declared" in row.get("shows", {})
        for n, row in enumerate(rows)
    ]

    # 3 and 4. Link, and follow the strongest link: a circle, then text, then what is declared.
    copied = text_links(texts, [row.get("shows", {}).get("telling", []) for row in rows], version)
    parent = declared_links(rows, explains, version)
    parent |= {number: links[0][0] for number, links in enumerate(copied) if links}
    parent |= {ids.index(name): ids.index(citing) for name, citing in circular.items()}
    copies = {number for number, links in enumerate(copied) if links and ids[number] not in circular}

    # 5. Doubt lowers the count: an undated row that holds several origins may be their original.
    for number, row in enumerate(rows):
        held = [earlier for earlier, holds in copied[number] if holds]
        if len(held) > 1 and not row.get("time") and not cites[row["id"]]:
            for other in held:
                if other not in parent and other != root_of(number, parent):
                    parent[other] = number
                    copies.add(other)

    members = {n: [n] for n in range(len(ids)) if n not in parent and explains[n]}
    for number in sorted(parent):
        members[root_of(number, parent)].append(number)
    return rows, members, copies


def find_origins(given: list[Row], stance: str = "for") -> list[list[str]]:
    """Version 1's origins on one side of one claim, each as ids with its first row first."""
    rows, members, _ = find_groups(given, 1, stance)
    return [[rows[number]["id"] for number in each] for each in members.values()]
