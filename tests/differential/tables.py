"""Seeded tables with awkward keys: mixed types, skew, nulls, fan-out, partitions and buckets."""

import datetime
import decimal
import random
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

ARROW_TYPES = {
    "int": pa.int32(),
    "bigint": pa.int64(),
    "string": pa.string(),
    "digits": pa.string(),  # a number kept as text, which joins to integers through a cast
    "date": pa.date32(),
    "double": pa.float64(),
    "decimal": pa.decimal128(12, 2),
    "boolean": pa.bool_(),
}
FIRST_DAY = datetime.date(2024, 1, 1)


@dataclass
class Table:
    name: str
    data: pa.Table
    kinds: dict[str, str] = field(default_factory=dict)
    files: int = 1
    partition_by: str | None = None
    buckets: dict[str, Any] | None = None

    def entry(self) -> dict[str, Any]:
        """The table in a scenario that lies beside it."""
        return {"path": self.name} | ({"buckets": self.buckets} if self.buckets else {})

    def write(self, folder: Path) -> None:
        if self.partition_by:
            pq.write_to_dataset(self.data, folder, [self.partition_by], basename_template="part-{i}.parquet")
            return
        folder.mkdir(parents=True)
        step = -(-max(len(self.data), 1) // self.files)
        for index in range(self.files):
            pq.write_table(self.data.slice(index * step, step), folder / f"part-{index}.parquet")


def value_of(kind: str, number: int) -> object:
    values = {
        "string": f"key-{number}",
        "digits": str(number),
        "date": FIRST_DAY + datetime.timedelta(number),
        "double": number / 4,
        "decimal": decimal.Decimal(number) / 4,
        "boolean": number % 3 > 0,
    }
    return values.get(kind, number)


def random_column(rng: random.Random, kind: str, rows: int, skewed: bool) -> pa.Array:
    domain = rng.choice([rows // 2, 60, 60]) if rows > 50 else 10
    nulls = rng.choice([0, 0, 0.05, 0.15])
    hot = rng.choice([0.2, 0.4]) if skewed else 0
    numbers = [7 if rng.random() < hot else rng.randrange(domain) for _ in range(rows)]
    return pa.array([None if rng.random() < nulls else value_of(kind, n) for n in numbers], ARROW_TYPES[kind])


def random_table(rng: random.Random, name: str, rows: int, skewed: bool = False) -> Table:
    kinds = {"k": "int", "j": rng.choice(["int", "bigint"]), "s": "string", "x": "double"}
    kinds |= {kind[:3] + "_": kind for kind in rng.sample(["digits", "date", "decimal", "boolean"], 2)}
    columns = {"id": pa.array(range(rows), pa.int64())}
    columns |= {column: random_column(rng, kind, rows, skewed and column in "ks") for column, kind in kinds.items()}
    return Table(name, pa.table(columns), {"id": "bigint"} | kinds, files=rng.randint(1, 3) if rows > 50 else 1)


def random_tables(seed: int) -> list[Table]:
    rng = random.Random(seed)
    fact = random_table(rng, "fact", rng.randint(400, 900), skewed=True)
    fact.files = 4
    daily = random_table(rng, "daily", 200)
    daily.data = daily.data.append_column("p", pa.array([rng.randrange(5) for _ in range(200)], pa.int32()))
    daily.kinds["p"], daily.partition_by = "int", "p"
    bucketed = [random_table(rng, name, rng.randint(80, 200)) for name in ("ba", "bb")]
    for table, count in zip(bucketed, (4, rng.choice([2, 3, 4])), strict=True):
        table.buckets = {"count": count, "by": ["k"]}
    sized = [random_table(rng, name, rows) for name, rows in (("mid", 250), ("dim", 60), ("tiny", 8))]
    return [fact, daily, *bucketed, *sized]
