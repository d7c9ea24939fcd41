"""Record real Spark's scheduler on sleeping tasks, which let two cores stand in for many slots.

    ./dev spark python tests/simulator/record.py [NAME...]

Each cluster runs the same queries in local-cluster mode. The logs go to recordings/, cut down to what a replay reads.
"""

import gzip
import json
import os
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

import pyspark
from pyspark.sql import DataFrame, SparkSession

DYNAMIC = {
    "spark.dynamicAllocation.enabled": "true",
    "spark.dynamicAllocation.initialExecutors": "1",
    "spark.dynamicAllocation.maxExecutors": "3",
}
# Executors, cores of each, and further conf.
CLUSTERS: dict[str, tuple[int, int, dict[str, str]]] = {
    "2x2": (2, 2, {}),
    "3x3": (3, 3, {}),
    "2x8": (2, 8, {}),
    "2x2-loss": (2, 2, {}),
    "dynamic": (3, 2, DYNAMIC),
}
LEFT_OUT = {"Accumulables", "RDD Info", "Details", "details", "Log Urls", "physicalPlanDescription", "Stack Trace"}
LEFT_OUT |= {"Full Stack Trace", "Task Executor Metrics", "Push Based Shuffle", "Stage Name", "modifiedConfigs"}
KEPT_CONF = ("spark.master", "spark.executor.cores", "spark.dynamicAllocation.", "spark.sql.execution.id")


def sleeping(rows: DataFrame, millis: str) -> DataFrame:
    return rows.where(f"reflect('java.lang.Thread', 'sleep', bigint({millis})) IS NOT NULL")


def run(spark: SparkSession, name: str, rows: DataFrame) -> None:
    spark.sparkContext.setJobDescription(name)
    rows.write.format("noop").mode("overwrite").save()


def lose_executor_during_second_stage(spark: Any) -> None:
    tracker = spark.sparkContext.statusTracker()
    seen: set[int] = set()
    while len(seen) < 2:
        seen.update(tracker.getActiveStageIds())
        time.sleep(0.05)
    time.sleep(0.4)
    spark.sparkContext._jsc.sc().killAndReplaceExecutor("0")


def run_queries(spark: SparkSession, loses_executor: bool) -> None:
    def tasks(count: int, millis: str) -> DataFrame:
        return sleeping(spark.range(0, count, 1, count), millis)

    def two_stages(count: int, millis: str) -> DataFrame:
        return sleeping(tasks(count, millis).repartition(count, "id"), millis)

    run(spark, "warm-up", two_stages(16, "20").union(two_stages(16, "30")))
    run(spark, "waves", tasks(40, "if(id = 30, 2000, 300 + id % 7 * 60)"))
    run(spark, "two inputs", sleeping(tasks(18, "500").repartition(6, "id").union(two_stages(6, "600")), "100"))
    both = [threading.Thread(target=run, args=(spark, f"concurrent {n}", tasks(n, "600"))) for n in (18, 7)]
    for thread in both:
        thread.start()
        time.sleep(0.3)
    for thread in both:
        thread.join()
    if loses_executor:
        time.sleep(0.2)
        threading.Thread(target=lose_executor_during_second_stage, args=(spark,), daemon=True).start()
    run(spark, "two stages", two_stages(16, "700"))


def cut_down(value: Any) -> Any:
    if isinstance(value, list):
        return [cut_down(item) for item in value]
    if not isinstance(value, dict):
        return value
    kept = {key: cut_down(item) for key, item in value.items() if key not in LEFT_OUT}
    for key in ("Spark Properties", "Properties"):
        if key in kept:
            kept[key] = {name: text for name, text in kept[key].items() if name.startswith(KEPT_CONF)}
    if "Spark Properties" in kept:
        return {key: kept[key] for key in ("Event", "Spark Properties")}
    return {key: "" if key in ("User", "Message", "Failure Reason") and item else item for key, item in kept.items()}


def record(name: str) -> None:
    executors, cores, conf = CLUSTERS[name]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SPARK_WORKER_DIR"] = f"{folder}/work"
        settings: dict[str, Any] = {
            "spark.master": f"local-cluster[{executors},{cores},1024]",
            "spark.executor.cores": str(cores),
            "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1",
            "spark.scheduler.minRegisteredResourcesRatio": "1",
            "spark.sql.adaptive.enabled": "false",
            "spark.ui.enabled": "false",
            "spark.eventLog.enabled": "true",
            "spark.eventLog.dir": folder,
            "spark.eventLog.compress": "false",
            "spark.eventLog.rolling.enabled": "false",
            **conf,
        }
        if not conf:
            settings["spark.cores.max"] = str(executors * cores)
        spark = SparkSession.builder.appName(name).config(map=settings).getOrCreate()
        run_queries(spark, name.endswith("loss"))
        log = Path(folder, spark.sparkContext.applicationId)
        spark.stop()
        events = [cut_down(json.loads(line)) for line in log.read_text().splitlines()]
    skipped = ("SparkListenerTaskStart", "SparkListenerBlockManagerAdded")
    text = "".join(json.dumps(e, separators=(",", ":")) + "\n" for e in events if e["Event"] not in skipped)
    Path(__file__).with_name("recordings").joinpath(f"{name}.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    os.environ.update(SPARK_HOME=str(Path(pyspark.__file__).parent), SPARK_SCALA_VERSION="2.13")
    for cluster in sys.argv[1:] or CLUSTERS:
        record(cluster)
