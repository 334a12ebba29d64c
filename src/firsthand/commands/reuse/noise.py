"""What shared code must amount to before it is called a copy.

Evidence is counted in different fingerprints, each about four and a half tokens of code. A table or a
list of assignments repeats a few fingerprints however long it is, and so amounts to little.

So a copy is about 70 tokens with the same names, most of a function of 45 to 100 tokens under any names, or
any passage of about 130. The thresholds were set on Python, and wordier languages may match more by chance.
"""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from firsthand.commands.reuse.model import File, Precedence

MAX_GAP = 48
"""Tokens from one shared fingerprint to the next within a passage: room for a statement or two put in."""

# Among unrelated Python packages, chance reached 7 with names kept, 8 for a function and 11 for any passage.
MIN_PASSAGE = 5  # with names and literals kept, for a passage to count
MIN_VERBATIM = 12  # the same, over a file's passages, for a copy
MIN_RENAMED_FUNCTION = 9.0  # weighed by rarity, where it is most of a function in both files
MIN_TWIN = 6.0  # the same, where the two functions are also of one length
MIN_RENAMED = 24.0  # weighed by rarity, in any one passage

MIN_FUNCTION_SHARE = 0.5  # what "most of a function" is
MIN_OWN_SHARE = 0.4  # of a match, what no earlier or nearer origin may explain
MIN_VENDORED_SHARE = 0.4  # of a vendored file whose path does not name the origin
TEMPLATE_HOLDERS = 10

_BOILERPLATE = re.compile(
    r"""(?:^|/)(?:
        (?:versioneer|ez_setup|distribute_setup|get-pip|ah_bootstrap)\.py
      | (?:docs?|documentation)/(?:\w+/)?(?:conf\.py|make\.bat)
      | (?:alembic|migrations)/env\.py
      | (?:gradlew|mvnw)(?:\.bat|\.cmd)? | MavenWrapperDownloader\.java
      | (?:registerServiceWorker|serviceWorker|serviceWorkerRegistration|reportWebVitals)\.[jt]s
      | ltmain\.sh | config\.(?:guess|sub) | install-sh
    )$""",
    re.VERBOSE,
)


def is_boilerplate(path: str) -> bool:
    """Whether a well-known tool puts this file into every project that uses it."""
    return _BOILERPLATE.search(path) is not None


def rarity(spellings: NDArray[np.int64]) -> NDArray[np.float64]:
    """A fingerprint's weight, from how many ways it is spelled in the whole scan.

    An idiom recurs with other names each time, while a much-copied function keeps its own, so counting
    spellings rather than holders discounts the one and not the other. An original and its renamed copy
    make two.
    """
    return 1 / np.sqrt(np.clip(spellings - 1, 1, 16))


def template_files(files: Sequence[File]) -> NDArray[np.bool_]:
    """The files that most repositories hold unchanged at one path, with no push to show whose they are."""
    held = {(file.seen.path, file.seen.blob, file.seen.repository) for file in files}
    holders = Counter((path, blob) for path, blob, _ in held)
    least = max(TEMPLATE_HOLDERS, len({file.seen.repository for file in files}) // 2 + 1)
    unowned = (Precedence.COMMITTED, Precedence.UNDATED)
    return np.array(
        [file.standing in unowned and holders[file.seen.path, file.seen.blob] >= least for file in files],
        np.bool_,
    )
