"""Generate tables, queries and confs from a seed, and record what the installed Spark does with them."""

import argparse
import json
import random
import re
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

import pyspark
import tpch
from pyspark.sql import SparkSession
from queries import random_conf, random_query
from rows import digest
from tables import Table, random_tables

sys.path.append(str(Path(__file__).parents[1] / "lab"))
import eventlog

Json = dict[str, Any]
SPARK = ".".join(pyspark.__version__.split(".")[:2])
# One task at a time, so that stages finish in the order in which they were submitted.
CLUSTER = {"spark.master": "local[1]", "spark.driver.memory": "2g"}
# Compiling code takes longer than running queries this small, and changes no plan.
SESSION = {
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.driver.host": "localhost",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.eventLog.enabled": "true",
    "spark.eventLog.compress": "false",
    "spark.eventLog.rolling.enabled": "false",
}


def start_spark(scratch: Path) -> SparkSession:
    builder = SparkSession.builder
    places = {"spark.eventLog.dir": str(scratch), "spark.sql.warehouse.dir": str(scratch / "warehouse")}
    for key, value in (CLUSTER | SESSION | places).items():
        builder = builder.config(key, value)
    spark = builder.getOrCreate()
    spark.sparkContext.setLogLevel("OFF")
    return spark


def install(spark: SparkSession, table: Table, folder: Path, scratch: Path) -> None:
    plain = (scratch if table.buckets else folder) / table.name
    table.write(plain)
    frame = spark.read.parquet(str(plain))
    if table.buckets:
        writer = frame.write.bucketBy(table.buckets["count"], *table.buckets["by"]).sortBy(*table.buckets["by"])
        writer.option("path", str(folder / table.name)).saveAsTable(table.name)
    else:
        frame.createOrReplaceTempView(table.name)


def run_case(spark: SparkSession, name: str, sql: str, conf: dict[str, str]) -> Json:
    spark.sparkContext.setJobDescription(name)
    for key, value in conf.items():
        spark.conf.set(key, value)
    try:
        frame = spark.sql(sql)
        return {"rows": digest(frame.collect()), "plan": frame._jdf.queryExecution().executedPlan().toString()}
    except Exception as error:  # Py4J wraps JVM errors in several unrelated types
        return {"error": str(error)[:300]}
    finally:
        for key in conf:
            spark.conf.unset(key)


def without_reused_subqueries(node: Json) -> Json:
    """A reused subquery repeats its plan, whose exchanges would be counted again."""
    children = [without_reused_subqueries(c) for c in node["children"] if c["nodeName"] != "ReusedSubquery"]
    return node | {"children": children}


def events_by_case(log: Path) -> dict[str, list[str]]:
    """Stages that AQE gave up on may end during the next query, so events are sorted by the ids that they carry."""
    lines, executions, stages = defaultdict(list), {}, {}
    for line in log.read_text().splitlines():
        event = json.loads(line)
        if event["Event"].endswith("SQLExecutionStart"):
            executions[event["executionId"]] = event["description"]
        if event["Event"] == "SparkListenerJobStart":
            execution = int(event["Properties"].get("spark.sql.execution.id", -1))
            stages |= dict.fromkeys(event["Stage IDs"], executions.get(execution))
        if "sparkPlanInfo" in event:
            line = json.dumps(event | {"sparkPlanInfo": without_reused_subqueries(event["sparkPlanInfo"])})
        lines[executions.get(event.get("executionId")) or stages.get(event.get("Stage ID")) or ""].append(line)
    return lines


def cases_of(args: argparse.Namespace, tables: list[Table]) -> list[tuple[str, str, dict[str, str]]]:
    if args.written:
        texts = (Path(__file__).parent / f"{args.written}.sql").read_text().split(";")[:-1]
        queries = {f"q{number}": " ".join(text.split()) for number, text in enumerate(texts, 1)}
        conf = {"spark.sql.shuffle.partitions": "4", "spark.sql.autoBroadcastJoinThreshold": "8k"}
        static = conf | {"spark.sql.adaptive.enabled": "false"}
        return [(n + end, sql, c) for end, c in (("", conf), ("-static", static)) for n, sql in queries.items()]
    sources = {f"case-{index}": random.Random(f"{args.seed}/{index}") for index in range(args.cases)}
    return [(name, random_query(rng, tables), random_conf(rng)) for name, rng in sources.items()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder for the tables, the scenarios and truth.json")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cases", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=float("inf"), help="start no case after this long")
    parser.add_argument("--written", choices=["tpch", "corners"], help="run that .sql file, with AQE on and off")
    args = parser.parse_args()
    folder, deadline = args.folder.resolve(), time.monotonic() + args.seconds
    folder.mkdir(parents=True)
    tables = tpch.tables(args.seed) if args.written == "tpch" else random_tables(args.seed)
    truth: dict[str, Json] = {}
    with tempfile.TemporaryDirectory() as scratch:
        spark = start_spark(Path(scratch))
        log = Path(scratch) / spark.sparkContext.applicationId
        for table in tables:
            install(spark, table, folder, Path(scratch))
        for name, sql, conf in cases_of(args, tables):
            if time.monotonic() > deadline:
                break
            used = {table.name: table.entry() for table in tables if re.search(rf"\b{table.name}\b", sql)}
            scenario = {"spark": SPARK, "conf": CLUSTER | conf, "tables": used, "sql": sql}
            (folder / f"{name}.json").write_text(json.dumps(scenario, indent=2))
            truth[name] = run_case(spark, name, sql, conf)
        spark.stop()
        events = events_by_case(log)
    for name, case in truth.items():
        case |= {} if "error" in case else eventlog.figures(events[name])
    (folder / "truth.json").write_text(json.dumps(truth))
    print(f"Spark {SPARK}: {len(truth)} cases, {sum('error' in case for case in truth.values())} refused")


if __name__ == "__main__":
    main()
