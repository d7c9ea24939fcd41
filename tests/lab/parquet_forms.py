#!/usr/bin/env python3
"""Check that `run` reads Parquet as pyarrow wrote it, in every page version, codec and encoding. Needs pyarrow."""

import argparse
import datetime
import decimal
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

FORMS: dict[str, dict[str, object]] = {
    "default": {},
    "plain": {"use_dictionary": False, "compression": "none"},
    "small pages": {"data_page_size": 500, "write_batch_size": 97, "dictionary_pagesize_limit": 900},
    "row groups": {"row_group_size": 1500, "compression": "zstd"},
    "version 2": {"data_page_version": "2.0", "use_dictionary": False},
    "version 2, zstd": {"data_page_version": "2.0", "compression": "zstd"},
    "as Spark writes": {"use_deprecated_int96_timestamps": True, "store_decimal_as_integer": True},
    "gzip": {"compression": "gzip"},
    "delta": {"use_dictionary": False, "column_encoding": {"c3": "DELTA_BINARY_PACKED"}},
}
COLUMNS: list[tuple[pa.DataType, Callable[[int], object]]] = [
    (pa.bool_(), lambda n: n % 3 == 0),
    (pa.int8(), lambda n: n % 256 - 128),
    (pa.int32(), lambda n: n - 999),
    (pa.int64(), lambda n: -(n**4)),
    (pa.float32(), lambda n: n / 8),
    (pa.float64(), lambda n: n / 7),
    (pa.string(), lambda n: "é" * (n % 40) + "abc"[: n % 4] * (n % 9)),
    (pa.binary(), lambda n: bytes(n % 17) + bytes([n % 256])),
    (pa.date32(), lambda n: datetime.date(1969, 1, 1) + datetime.timedelta(n)),
    (pa.timestamp("us", "UTC"), lambda n: (n - 900) * 1_000_000_007),
    (pa.decimal128(7, 2), lambda n: decimal.Decimal(n - 900) / 100),
    (pa.decimal128(30, 2), lambda n: decimal.Decimal(n - 900) * 10**20),
    (pa.int16(), lambda n: None),
]


def sample_table(nested: bool) -> pa.Table:
    draws = random.Random(1)
    columns = [*COLUMNS, (pa.list_(pa.int32()), lambda n: [n, None][: n % 3])][:: -1 if nested else 1]
    numbers = [None if row < 4000 and draws.random() < 0.2 else draws.randrange(3000) for row in range(9000)]
    arrays = [pa.array([None if n is None else value(n) for n in numbers], kind) for kind, value in columns]
    return pa.table({f"c{at}": array for at, array in enumerate(arrays if nested else arrays[:-1])})


def reads_back(binary: str, table: pa.Table, columns: list[str], options: dict[str, object]) -> bool:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pq.write_table(table, folder / "t.parquet", **options)
        scenario = {"tables": {"t": {"path": "t.parquet"}}, "sql": f"SELECT {', '.join(columns)} FROM t"}
        (folder / "s.json").write_text(json.dumps(scenario))
        subprocess.run(
            [binary, "run", folder / "s.json", "-o", folder / "o.parquet"], check=True, stdout=subprocess.PIPE
        )
        return bool(pq.read_table(folder / "o.parquet").to_pylist() == table.select(columns).to_pylist())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default="build/release/bin/joinscope")
    binary = parser.parse_args().binary
    flat, nested = sample_table(False), sample_table(True)
    results = {form: reads_back(binary, flat, flat.column_names, options) for form, options in FORMS.items()}
    results["nested"] = reads_back(binary, nested, nested.column_names, {})
    results["beside a nested column"] = reads_back(binary, nested, nested.column_names[1:], {})
    for form, same in results.items():
        print(f"{form:24}", "same" if same else "DIFFERS")
    return 0 if all(results.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
