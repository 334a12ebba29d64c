"""trafilatura, imported in silence. Import it from here only.

It imports a downloader that is never used here, which warns that the optional PySocks is missing.
"""

import warnings

# Not `catch_warnings`, which would undo what other threads set during the import.
warnings.filterwarnings("ignore", message="SOCKS support in urllib3")

from trafilatura import bare_extraction, extract_metadata  # noqa: E402

__all__ = ["bare_extraction", "extract_metadata"]
