#!/usr/bin/env python3
"""Store one profile of a suite's tables for all of its queries, so that predictions can be scored with no data."""

import argparse
import json
import lzma
import subprocess
import tempfile
from pathlib import Path

from suite import Case, Suite


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder that holds the tables")
    parser.add_argument("--binary", type=Path, default=Path("build/release/bin/joinscope"))
    parser.add_argument("--suite", type=Path, default=Path(__file__).parent / "suite")
    args = parser.parse_args()
    suite = Suite(args.suite)
    every_query = Case("all", "; ".join(case.sql for case in suite.cases if not case.base), {}, None, {}, False)
    with tempfile.TemporaryDirectory() as scratch:
        scenario = Path(scratch) / "all.json"
        scenario.write_text(json.dumps(suite.scenario_over(args.data, every_query, "4.1")))
        profile = subprocess.run([args.binary, "profile", scenario], check=True, stdout=subprocess.PIPE).stdout
    suite.profile_file().write_bytes(lzma.compress(profile))


if __name__ == "__main__":
    main()
