"""Run recorded cases through `joinscope run`, and compare plans, partitions and rows with Spark's."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq
from rows import digest

Json = dict[str, Any]
LEAST_SHARES = {"rows": 1.0, "plan": 0.97}


def aspects(query: Json) -> Json:
    joins = sorted((j["strategy"], j["type"], j["build"] or "", j["skew_split"]) for j in query["joins"])
    return {
        "rows": query["rows"],
        "plan": (joins, sorted(s["partitions"] for s in query["shuffles"]), len(query["broadcasts"])),
        "shuffle records": sorted(s["records"] for s in query["shuffles"]),
        "tasks": sorted(s["tasks"] for s in query["stages"] if s["tasks"]),
    }


def executed(binary: Path, scenario: Path, output: Path) -> Json:
    command = [str(binary), "run", str(scenario), "--json", "--output", str(output)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    if done.returncode:
        return {"rows": f"exit {done.returncode}: {done.stderr.strip()[:200]}"}
    rows = zip(*(column.to_pylist() for column in pq.ParquetFile(output).read().columns), strict=True)
    output.unlink()
    return aspects(json.loads(done.stdout)["queries"][-1] | {"rows": digest(rows)})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="what record.py wrote")
    parser.add_argument("--binary", type=Path, default=Path("build/release/bin/joinscope"))
    parser.add_argument("--only", default="", help="regular expression on the scenarios' paths")
    args = parser.parse_args()
    equal: Counter[str] = Counter()
    cases = settled = settled_equal = 0
    with tempfile.TemporaryDirectory() as scratch:
        for folder in args.folders:
            for name, truth in json.loads((folder / "truth.json").read_text()).items():
                scenario = folder / f"{name}.json"
                if "error" in truth or not re.search(args.only, str(scenario)):
                    continue
                cases += 1
                found, wanted = executed(args.binary, scenario, Path(scratch) / "rows.parquet"), aspects(truth)
                equal.update(aspect for aspect in wanted if found.get(aspect) == wanted[aspect])
                # Which stages start before an empty one ends the query is a race in Spark.
                if not re.search("EmptyRelation|<empty>", truth["plan"]):
                    settled += 1
                    settled_equal += found.get("plan") == wanted["plan"]
                if aspect := next((a for a in wanted if found.get(a) != wanted[a]), None):
                    print(f"{scenario} {aspect}: Spark {wanted[aspect]}, joinscope {found[aspect]}", flush=True)
    print(f"{settled} cases with no empty relation; equal to Spark: plan {settled_equal}")
    print(f"{cases} cases; equal to Spark:", ", ".join(f"{aspect} {count}" for aspect, count in equal.items()))
    return 0 if cases and all(equal[aspect] >= share * cases for aspect, share in LEAST_SHARES.items()) else 1


if __name__ == "__main__":
    sys.exit(main())
