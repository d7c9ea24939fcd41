#!/usr/bin/env python3
"""Check that `run` gives DuckDB's rows for each query of the suite. Needs duckdb."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import duckdb
from suite import Case, Suite

# Spark's spellings that DuckDB writes otherwise.
DIALECT = {
    r"LEFT ANTI JOIN": "ANTI JOIN",
    r"<=>": "IS NOT DISTINCT FROM",
    r"\bexplode\(": "unnest(",
    r"\bsequence\(": "generate_series(",
    r"\barray\(": "list_value(",
}


def open_tables(suite: Suite, data: Path) -> duckdb.DuckDBPyConnection:
    database = duckdb.connect()
    database.sql("CREATE MACRO pmod(a, b) AS (a % b + b) % b")
    for name, table in suite.tables.items():
        database.sql(f"CREATE VIEW {name} AS FROM '{data / name}/**/*.{table.get('format', 'parquet')}'")
    return database


def differing_rows(database: duckdb.DuckDBPyConnection, sql: str, ours: Path) -> int:
    """Rows are sorted and paired. Doubles may differ in their last digits, as sums added in another order do."""
    for spark, duck in DIALECT.items():
        sql = re.sub(spark, duck, sql)
    found = database.read_parquet(str(ours))
    doubles = {name for name, kind in zip(found.columns, found.types, strict=True) if str(kind) == "DOUBLE"}
    names = ", ".join(sorted(found.columns, key=doubles.__contains__))
    tests = [
        f"(a.{name} IS NOT DISTINCT FROM b.{name} OR abs(a.{name} - b.{name}) <= 1e-9 * abs(b.{name}))"
        if name in doubles
        else f"a.{name} IS NOT DISTINCT FROM b.{name}"
        for name in found.columns
    ]
    count: int = database.sql(f"""SELECT count(*)
        FROM (SELECT {names}, true AS present FROM found ORDER BY ALL) a
        POSITIONAL JOIN (SELECT {names}, true AS present FROM ({sql}) ORDER BY ALL) b
        WHERE (a.present AND b.present AND {" AND ".join(tests)}) IS NOT TRUE""").fetchall()[0][0]
    return count


def run(command: list[str], suite: Suite, case: Case, data: Path, output: Path) -> None:
    path = output.with_suffix(".json")
    path.write_text(json.dumps(suite.scenario_over(data, case, "4.1")))
    subprocess.run([*command, path, "--output", output], check=True, stdout=subprocess.DEVNULL)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder that holds the tables")
    parser.add_argument("--binary", default="build/release/bin/joinscope")
    parser.add_argument("--suite", type=Path, default=Path(__file__).parent / "suite")
    parser.add_argument("--only", default=r"^[^.]*$", help="regular expression on case names; by default no variants")
    parser.add_argument("--memory", help="passed to `run`, to make it spill")
    args = parser.parse_args()
    suite, data = Suite(args.suite), args.data.resolve()
    database, truth, wrong = open_tables(suite, data), suite.truth("4.1"), 0
    command = [args.binary, "run", *(["--memory", args.memory] if args.memory else [])]
    for case in suite.cases:
        if not re.search(args.only, case.name) or truth.get(case.name, {}).get("outcome") != "ok":
            continue
        with tempfile.TemporaryDirectory() as folder:
            output = Path(folder) / "rows.parquet"
            run(command, suite, case, data, output)
            differing = differing_rows(database, case.sql, output)
        print(f"{case.name:36}", f"{differing} rows differ" if differing else "same", flush=True)
        wrong += bool(differing)
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
