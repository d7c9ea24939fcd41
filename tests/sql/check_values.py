"""Compare golden/values.txt with real Spark: `./dev spark python tests/sql/check_values.py`, and with SPARK=3.5."""

import sys
from pathlib import Path

from pyspark.errors import PySparkException
from pyspark.sql import SparkSession


def expected_answers(ansi: bool) -> dict[str, str]:
    answers: dict[str, str] = {}
    expression = ""
    for line in (Path(__file__).parent / "golden/values.txt").read_text().splitlines():
        if line.startswith("> "):
            expression = line[2:]
        elif line and not line.startswith("#") and (ansi or not line.startswith("ANSI: ")):
            answers[expression] = line.removeprefix("ANSI: ")
    return answers


def spark_answer(spark: SparkSession, expression: str) -> str:
    try:
        query = f"SELECT typeof({expression}), CAST(({expression}) AS STRING) FROM VALUES (1)"
        kind, text = spark.sql(query).collect()[0]
    except PySparkException:
        return "fails"
    return f"{kind} [{'NULL' if text is None else text}]"


def main() -> int:
    spark = SparkSession.builder.master("local[1]").config("spark.sql.session.timeZone", "UTC").getOrCreate()
    answers = expected_answers(ansi=spark.conf.get("spark.sql.ansi.enabled") == "true")
    wrong = 0
    for expression, expected in answers.items():
        if (found := spark_answer(spark, expression)) != expected:
            wrong += 1
            print(f"{expression}: Spark gives {found}, not {expected}")
    print(f"{len(answers) - wrong} of {len(answers)} agree with Spark {spark.version}")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
