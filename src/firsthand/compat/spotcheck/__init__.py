"""Slow, obvious versions of both rules, which the tests and the spot-check kit hold the real ones to.

Those in `script.MODULES` become the kit's stand-alone script. They may import only the standard library,
each other, and the real rules' constants and record classes.

Each fixture's count is written beside its rows, not computed, and no kit is made unless the real rule gives
every one. Fixtures that test links declare `basis` as `own`, so that each group is a path. The real rule's
`crediting.py` and `footing.py` have no second version, and go into the script as they are.

The script takes each row's `keys` and `shows` as given, and knows no overrules, `rewrite` links, `--ignore`,
`--rings` or `--value`. It is quadratic, so it suits hundreds of rows. Fixtures whose names start with "Limit"
show what the rule gets wrong.
"""
