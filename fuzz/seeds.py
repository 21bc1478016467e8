"""Writes a starting corpus for each fuzz target into fuzz/corpus/, from the project's own files."""

import json
import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent


def save(target: str, texts: list[str]) -> None:
    folder = ROOT / "fuzz/corpus" / target
    folder.mkdir(parents=True, exist_ok=True)
    for number, text in enumerate(texts):
        (folder / str(number)).write_text(text, encoding="utf-8")


def raw_strings(path: Path) -> list[str]:
    return re.findall(r'r"([^"]*)"', path.read_text(encoding="utf-8"))


def single_entries(path: Path) -> list[str]:
    whole = json.loads(path.read_text(encoding="utf-8"))
    claims = whole["statement"]["claims"]
    return [
        json.dumps(
            {
                "format": 1,
                "statement": whole["statement"] | {"claims": [claims[entry["claim"]]]},
                "proof": whole["proof"] | {"remarks": [], "verdicts": [entry | {"claim": 0}]},
            }
        )
        for entry in whole["proof"]["verdicts"]
        if entry["claim"] < len(claims)
    ]


papers = [tomllib.loads(path.read_text(encoding="utf-8")) for path in ROOT.glob("papers/*/*.toml")]
printed = [str(claim.get("printed", "")) for paper in papers for claim in paper["claim"]]
save("formula", printed + [text for path in ROOT.glob("src/syntax/tests/*.rs") for text in raw_strings(path)])
save(
    "draft", [(ROOT / "tests/draft/ball.tex").read_text(encoding="utf-8"), *raw_strings(ROOT / "tests/suite/draft.rs")]
)
save("certificate", [text for path in ROOT.glob("tests/format-1/*.json") for text in single_entries(path)])
