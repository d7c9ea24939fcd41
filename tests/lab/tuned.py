#!/usr/bin/env python3
"""Run `tune`'s first recommendation on real Spark, beside the conf that it started from.

Each family is tuned from its base and from its slowest variant. Needs what record.py needs.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import record
from suite import Case, Suite

TARGET, WORST = 2.5, 0.85  # geometric mean speed-up; the least for any one start
HARDWARE = ("spark.master", "spark.driver.memory", "spark.executor.memory", "spark.executor.cores")


def starts(suite: Suite) -> Iterator[Case]:
    truth = suite.truth("4.1")
    for base in suite.cases:
        variants = [
            c
            for c in suite.cases
            if c.base == base.name and "spark.master" not in c.change and truth[c.name]["timed_runs"]
        ]
        if variants:
            yield base
            yield max(variants, key=lambda c: truth[c.name]["seconds"])


def tuned(binary: Path, suite: Suite, case: Case, data: Path) -> Case:
    scenario = data / f"{case.name}.tune.json"
    scenario.write_text(json.dumps(suite.scenario(case, record.SPARK)))
    answer = subprocess.run([binary, "tune", scenario, "--json"], check=True, capture_output=True).stdout
    for best in json.loads(answer)["recommendations"][:1]:
        if any(key in best["conf"] for key in HARDWARE):
            sys.exit(f"{case.name}: the first recommendation changes the hardware")
        return replace(case, conf=case.conf | best["conf"], sql=best["sql"] or case.sql)
    return case


def fingerprint(suite: Suite, case: Case, data: Path) -> list[object]:
    """Column names, row count and an order-free checksum. Sums of doubles depend on order, so they are rounded."""
    spark = record.session(case.conf)
    record.register(spark, suite.scenario(case, record.SPARK)["tables"], data)
    frame = spark.sql(case.sql)
    columns = ", ".join(f"round(`{name}`, 2)" if kind == "double" else f"`{name}`" for name, kind in frame.dtypes)
    found = [frame.columns, *frame.selectExpr("count(*)", f"sum(CAST(xxhash64({columns}) AS DECIMAL(38)))").first()]
    spark.stop()
    return found


def speed_up(suite: Suite, before: Case, after: Case, data: Path) -> float:
    if after.sql != before.sql and fingerprint(suite, before, data) != fingerprint(suite, after, data):
        sys.exit(f"{before.name}: the recommendation changes the result")
    ratios: list[float] = []
    for _ in range(4):
        old, new = (record.run_once(suite, case, data)[0] for case in (before, after))
        if new["outcome"] != "ok":
            sys.exit(f"{before.name}: the recommendation fails with {new['outcome']}")
        ratios.append(old["seconds"] / new["seconds"])
    return statistics.median(ratios[1:])  # the first pair warms the JVM


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder that holds the tables")
    parser.add_argument("--binary", type=Path, default=Path("build/release/bin/joinscope"))
    parser.add_argument("--suite", type=Path, default=Path(__file__).parent / "suite")
    args = parser.parse_args()
    suite, data, ratios = Suite(args.suite.resolve()), args.data.resolve(), []
    pairs = [(case, tuned(args.binary.resolve(), suite, case, data)) for case in starts(suite)]
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        record.restart_jvm(suite.cases[0].conf["spark.driver.memory"])
        for before, after in pairs:
            ratios.append(speed_up(suite, before, after, data) if after != before else 1)
            print(f"{before.name:32} {ratios[-1]:.2f} times faster", flush=True)
    mean = statistics.geometric_mean(ratios)
    print(f"tuned: {mean:.2f} times faster on real Spark (worst {min(ratios):.2f}), target {TARGET}")
    return 0 if mean >= TARGET and min(ratios) >= WORST else 1


if __name__ == "__main__":
    sys.exit(main())
