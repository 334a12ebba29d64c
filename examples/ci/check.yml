# Copy to .github/workflows/, and set FIRSTHAND_SOURCE and the report's name.
name: citations
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
  security-events: write
env:
  FIRSTHAND_SOURCE: git+https://YOUR-HOST/firsthand.git@COMMIT
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install "firsthand @ $FIRSTHAND_SOURCE"
      - uses: actions/cache@v4
        with:
          path: ~/.cache/huggingface
          key: firsthand-models
      - run: firsthand check report.md --fail-on unverified,uncited,retracted --baseline known.json -o firsthand.sarif
      # The findings matter most when the gate has failed.
      # Code scanning ignores SARIF's suppressions, so the baseline's findings are taken out first.
      - if: ${{ !cancelled() && hashFiles('firsthand.sarif') != '' }}
        run: jq '.runs[].results |= map(select(.suppressions == []))' firsthand.sarif > new.sarif
      - if: ${{ !cancelled() && hashFiles('new.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: new.sarif
          category: firsthand
