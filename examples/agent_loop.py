"""An agent's last step: check a draft against its documents, repair it, and check again.

Run as `python examples/agent_loop.py`. It compares wording, so it needs no model and no network.
"""

import firsthand

DOCUMENTS = [
    {
        "url": "https://transit-board.example/ridership",
        "title": "Annual passenger count",
        "content": "Ridership on the electric routes rose by 12% in the first year. Other routes were flat.",
    },
    {
        "url": "https://acoustics-lab.example/harbour",
        "title": "A year of rooftop recordings",
        "content": "We measured the noise from four rooftops. Harbour noise fell by 6 decibels.",
    },
]
DRAFT = """\
Ridership on the electric routes rose by 21% in the first year [1].
Harbour noise fell by 6 decibels [1].

## Sources

[1] https://transit-board.example/ridership
[2] https://acoustics-lab.example/harbour
"""


def with_edits(draft, edits):
    """From the end backwards, so that each offset still holds."""
    for each in sorted({each for edit in edits for each in edit.replacements}, reverse=True):
        draft = draft[: each.start] + each.new + draft[each.end :]
    return draft


def main():
    draft = DRAFT
    for _ in range(3):
        checked = firsthand.check(
            text=draft, sources=DOCUMENTS, judge="wording", offline=True, fail_on=["unverified", "uncited"]
        )
        print(f"gate: {checked.gate}")
        for edit in checked.edits:
            print(f"  line {edit.line}: {edit.kind} -> {edit.new}")
        repaired = with_edits(draft, checked.edits)
        if repaired == draft:  # what still fails is for the agent to research or rewrite
            break
        draft = repaired
    print(f"\n{draft}")


if __name__ == "__main__":
    main()
