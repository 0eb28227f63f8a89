"""Fit the weights that choose a page's records, and report F1 with each site left out of the fit.

python -m benchmarks.fit_rows SHARED [DUMP] [--write]

With DUMP, the features are kept in that file, and a refit takes seconds. Delete it when they change.
Only --write replaces the shipped weights.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path
from statistics import mean

import numpy as np

from benchmarks.regression import Examples, fitted, write_weights
from extractor.decoding import decode
from extractor.linear import log_odds
from extractor.parsed import ParsedPage
from extractor.records.pack import pack_of
from extractor.records.region_scoring import WEIGHTS_FILE
from extractor.records.scanning import CompiledPack, ScannedPage

sys.path.append(str(Path(sys.argv[1], "tools")))
import score

TASKS = [("rows", "any", score.plain), ("listings", "product", score.fold), ("listings", "any", score.fold)]
# Few of the pages have a pack, a table or a hidden list, so these are held to what is known of the web.
PRIORS = {
    "pack_fields": 4.0,
    "hidden": -2.5,
    "in_margin": -1.5,
    "linked": 1.0,
    "named_as_menu": -1.0,
    "table_rows": 1.5,
    "regularity": 1.5,
    "variety": 1.5,
    "pictured": 0.8,
    "part_of_a_run": -2.0,
    "under_headings": 2.5,
    "one_parent": 0.3,
    "menu_entries": -5.0,
    "leaves_out_similar": -3.0,
}
RIDGE = 0.5


def pages():
    """For each page, the features of its groups, and how many records each gets right of how many."""
    for task, pack, key in TASKS:
        folder, compiled = score.unpacked() / task, CompiledPack(pack_of(pack))
        for page in score.gold_pages(folder, ""):
            scanned = ScannedPage(
                compiled, ParsedPage(decode((folder / "pages" / page["page"]).read_bytes())), ""
            )
            stream, zones, groups = scanned.stream, scanned.zones, []
            rows, texts = [list(map(key, row)) for row in page["records"]], {}
            for spans, features in scanned.regions.proposals(zones).items():
                for span in set(spans) - texts.keys():
                    texts[span] = key(
                        stream.inner_text(zones.seen_in(span[0], stream.fragments_between(*span)))
                    )
                records = [{"text": texts[span]} for span in spans]
                right = len(rows) - score.paired_rows(rows, records, str).count(None)
                groups.append((features, score.f1(right, len(spans), len(rows))))
            yield f"{task} with {pack}", page["page"], groups


def contrasts(site, groups):
    """The best group of a page against each worse one, both ways round."""
    best, top = max(groups, key=lambda group: group[1])
    gaps = np.array([top - f1 for _, f1 in groups]) ** 0.5 / 10
    apart = {name: np.array([best[name] - own[name] for own, _ in groups]) for name in best}
    features = {name: np.append(own, -own) for name, own in apart.items()}
    return Examples(site, features, np.repeat([1.0, 0.0], len(groups)), np.tile(gaps, 2))


def main():
    dump = next((Path(one) for one in sys.argv[2:] if one != "--write"), None)
    found = json.loads(dump.read_text()) if dump and dump.exists() else list(pages())
    if dump:
        dump.write_text(json.dumps(found))
    examples = [contrasts(page.split("/")[0], groups) for _, page, groups in found if groups]
    models = fitted(examples, PRIORS, RIDGE)
    del models[None]["bias"]
    if "--write" in sys.argv:
        write_weights(WEIGHTS_FILE, "fit_rows.py", {"group": models[None]})
    scores = defaultdict(list)
    for task, page, groups in found:
        best = max((f1 for _, f1 in groups), default=0)
        scores[task, "best proposal"].append(best)
        for name, site in (("fitted", None), ("site left out", page.split("/")[0])):
            weights = models.get(site, models[None])
            merits = [(log_odds(own, weights | {"bias": 0}), f1) for own, f1 in groups]
            scores[task, name].append(f1 := max(merits, default=(0, 0))[1])
        if f1 < 0.8:
            print(f"{page}: {f1:.2f}, best proposal {best:.2f}")
    for (task, name), own in scores.items():
        print(f"{task}, {name}: {mean(own):.3f}")


if __name__ == "__main__":
    main()
