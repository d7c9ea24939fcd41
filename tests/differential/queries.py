"""Seeded queries and confs. Every query has one right answer, whatever the order in which rows are read."""

import random
from collections.abc import Callable
from dataclasses import dataclass

from tables import Table, value_of

INTEGERS = ("int", "bigint")
NUMBERS = (*INTEGERS, "double", "decimal")


@dataclass(frozen=True)
class Column:
    sql: str
    kind: str


@dataclass
class Relation:
    """A table or a query, and the names of its columns."""

    sql: str
    columns: list[Column]


class QueryWriter:
    def __init__(self, rng: random.Random, tables: list[Table]) -> None:
        self.rng, self.tables = rng, tables
        self.names = 0
        self.joins_left = 4

    def name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def pick(self, columns: list[Column], kinds: tuple[str, ...] = ()) -> Column:
        return self.rng.choice([c for c in columns if c.kind in kinds] or columns)

    def some(self, columns: list[Column], most: int) -> list[Column]:
        return self.rng.sample(columns, self.rng.randint(1, min(most, len(columns))))

    def table(self, name: str | None = None) -> Relation:
        table = next(t for t in self.tables if t.name == name) if name else self.rng.choice(self.tables)
        return Relation(table.name, [Column(column, kind) for column, kind in table.kinds.items()])

    def aliased(self, relation: Relation) -> Relation:
        alias = self.name("t")
        source = f"({relation.sql})" if " " in relation.sql else relation.sql
        return Relation(f"{source} {alias}", [Column(f"{alias}.{c.sql}", c.kind) for c in relation.columns])

    def select(self, columns: list[Column], rest: str, head: str = "") -> Relation:
        named = [Column(self.name("c"), c.kind) for c in columns]
        items = ", ".join(f"{c.sql} AS {n.sql}" for c, n in zip(columns, named, strict=True))
        return Relation(f"SELECT {head}{items} FROM {rest}", named)

    def constant(self, kind: str, *numbers: int) -> str:
        value = value_of(kind, self.rng.choice(numbers))
        return {"string": f"'{value}'", "digits": f"'{value}'", "date": f"DATE'{value}'"}.get(kind, str(value))

    def test(self, columns: list[Column]) -> str:
        column = self.pick(columns)
        a, b = self.constant(column.kind, 0, 1, 2, 3), self.constant(column.kind, 7, 45, 55, 90)
        forms = [f"> {a}", f"<= {b}", f">= {a}", f"!= {a}", f"= {a}", f"IN ({a}, {b})", "IS NULL", "IS NOT NULL"]
        if self.chance(0.2):
            return f"({self.test(columns)} {self.rng.choice(['OR', 'OR', 'OR NOT', 'AND'])} {self.test(columns)})"
        if self.chance(0.1):
            return f"coalesce({column.sql}, {a}) <= {b}"
        return f"{column.sql} {self.rng.choices(forms, [4, 8, 5, 5, 0.5, 1.5, 0.5, 3])[0]}"

    def key_pair(self, left: list[Column], right: list[Column]) -> tuple[str, str]:
        def weight(a: Column, b: Column) -> float:
            if a.kind == b.kind:
                usual = a.sql[-2:] in (".k", ".p") and b.sql[-2:] in (".k", ".p")
                return 12 if usual else {"boolean": 1e-3, "double": 0.3}.get(a.kind, 1)
            return 0.5 if {a.kind, b.kind} <= {*INTEGERS, "digits"} else 0

        pairs = [(a, b) for a in left for b in right if weight(a, b)]
        if not pairs:
            return f"CAST({self.pick(left).sql} AS STRING)", f"CAST({self.pick(right).sql} AS STRING)"
        a, b = self.rng.choices(pairs, [weight(*pair) for pair in pairs])[0]
        return (f"{a.sql} + 1" if a.kind in INTEGERS and self.chance(0.07) else a.sql), b.sql

    def condition(self, left: list[Column], right: list[Column]) -> str:
        operators = {self.key_pair(left, right): " <=> " if self.chance(0.08) else " = "}
        for operator in (" = ", self.rng.choice([" < ", " != "])):
            if self.chance(0.15):
                operators.setdefault(self.key_pair(left, right), operator)
        parts = [operator.join(pair) for pair, operator in operators.items()]
        if self.chance(0.2):
            parts.append(self.test(self.rng.choice([left, right, left + right])))
        return " AND ".join(parts)

    def subquery_test(self, outer: list[Column]) -> str:
        self.joins_left -= 1
        inner = self.aliased(self.table())
        own = f"{inner.sql} WHERE {self.test(inner.columns) if self.chance(0.6) else 'true'}"
        equal, ordered = self.key_pair(outer, inner.columns), self.key_pair(outer, inner.columns)
        tied = f"{own} AND {' = '.join(equal)}"
        if ordered != equal and self.chance(0.15):
            tied += f" AND {' < '.join(ordered)}"
        value, found = self.key_pair(outer, inner.columns)
        negation = self.rng.choice(["", "NOT "])
        forms = [
            f"{negation}EXISTS (SELECT 1 FROM {tied})",
            f"{value} {negation}IN (SELECT {found} FROM {own})",
            f"{value} {negation}IN (SELECT {found} FROM {tied})",
            f"{value} <= (SELECT max({found}) FROM {self.rng.choice([own, tied])})",
            f"(SELECT count(*) FROM {tied}) < 2",
        ]
        test = self.rng.choices(forms, [3, 3, 1, 2, 1])[0]
        return f"({test} OR {self.test(outer)})" if self.chance(0.15) else test

    def source(self, depth: int) -> Relation:
        return self.aliased(self.query(depth - 1) if depth > 0 and self.chance(0.4) else self.table())

    def joined(self, depth: int, least: int) -> tuple[Relation, list[str], str]:
        """A FROM clause, the conditions that belong in WHERE, and a hint."""
        relation, conditions, hint = self.source(depth), [], ""
        for _ in range(self.rng.choice([least, least, 1, 2, 3])):
            if self.joins_left <= 0:
                break
            self.joins_left -= 1
            kind = self.rng.choice(["INNER"] * 4 + ["LEFT"] * 3 + ["RIGHT", "FULL", "LEFT SEMI", "LEFT ANTI", "CROSS"])
            if self.chance(0.1):
                right = self.aliased(self.table("tiny"))
                on = " < ".join(self.key_pair(relation.columns, right.columns))
            else:
                right = self.source(depth)
                on = self.condition(relation.columns, right.columns)
            if self.chance(0.15):
                strategy = self.rng.choice(["BROADCAST", "MERGE", "SHUFFLE_HASH", "SHUFFLE_REPLICATE_NL"])
                hint = f"/*+ {strategy}({self.rng.choice([right, relation]).columns[0].sql.split('.')[0]}) */ "
            if kind == "CROSS":
                conditions.append(on)
            relation.sql += f" {kind} JOIN {right.sql}" + ("" if kind == "CROSS" else f" ON {on}")
            relation.columns += [] if kind in ("LEFT SEMI", "LEFT ANTI") else right.columns
        return relation, conditions, hint

    def aggregates(self, columns: list[Column]) -> list[Column]:
        any_column, other, number = self.pick(columns), self.pick(columns), self.pick(columns, NUMBERS)
        forms = [
            Column("count(*)", "bigint"),
            Column(f"count({other.sql})", "bigint"),
            Column(f"max({any_column.sql})", any_column.kind),
            Column(f"count(DISTINCT {any_column.sql})", "bigint"),
            Column(f"count(DISTINCT {other.sql})", "bigint"),
            Column(f"size(collect_list({other.sql}))", "int"),
            Column(f"count(*) FILTER (WHERE {self.test(columns)})", "bigint"),
        ]
        if number.kind in NUMBERS:
            total = Column(f"sum({number.sql})", "bigint" if number.kind in INTEGERS else number.kind)
            forms += [total, total, Column(f"round(avg({number.sql}) * 8)", "double")]
        return self.some(forms, 3)

    def query(self, depth: int, least_joins: int = 0) -> Relation:
        relation, conditions, hint = self.joined(depth, least_joins)
        conditions += [self.test(relation.columns) for _ in range(self.rng.choice([0, 0, 1, 1, 2]))]
        if self.joins_left > 0 and self.chance(0.25):
            conditions.append(self.subquery_test(relation.columns))
        rest = relation.sql + (f" WHERE {' AND '.join(conditions)}" if conditions else "")
        if self.chance(0.35):
            keys = self.some(relation.columns, 2) if self.chance(0.85) else []
            grouping = ", ".join(key.sql for key in keys)
            rest += f" GROUP BY {f'ROLLUP({grouping})' if self.chance(0.08) else grouping}" if keys else ""
            rest += " HAVING count(*) > 1" if self.chance(0.15) else ""
            result = self.select(keys + self.aggregates(relation.columns), rest, hint)
        else:
            result = self.select(self.some(relation.columns, 4), rest, hint + "DISTINCT " * self.chance(0.12))
        steps: list[Callable[[Relation], Relation]]
        steps = [self.combined, self.windowed, self.repartitioned, self.top_rows, self.exploded]
        return self.rng.choices(steps, [3, 2, 3, 1, 1])[0](result) if self.chance(0.35) else result

    def combined(self, relation: Relation) -> Relation:
        other = self.table()
        columns = [self.pick(other.columns, (c.kind,)) for c in relation.columns]
        items = [a.sql if a.kind == b.kind else "NULL" for a, b in zip(columns, relation.columns, strict=True)]
        if self.chance(0.15):
            return Relation(f"{relation.sql} UNION ALL {relation.sql}", relation.columns)
        operator = self.rng.choice(["UNION ALL"] * 3 + ["UNION", "INTERSECT", "EXCEPT"])
        return Relation(f"{relation.sql} {operator} SELECT {', '.join(items)} FROM {other.sql}", relation.columns)

    def windowed(self, relation: Relation) -> Relation:
        source = self.aliased(relation)
        partition = f"PARTITION BY {self.pick(source.columns).sql} " if self.chance(0.9) else ""
        function = self.rng.choice(["rank()", "dense_rank()", "count(*)"])
        result = Column(f"{function} OVER ({partition}ORDER BY {self.pick(source.columns).sql})", "bigint")
        ranked = self.select([*source.columns, result], source.sql)
        if self.chance(0.5):
            ranked.sql = f"SELECT * FROM ({ranked.sql}) WHERE {ranked.columns[-1].sql} <= 2"
        return ranked

    def repartitioned(self, relation: Relation) -> Relation:
        key, count = self.pick(relation.columns).sql, self.rng.choice([1, 3, 5, 16])
        hints = [f"REPARTITION({count}, {key})", f"REPARTITION({key})", f"REPARTITION({count})", f"REBALANCE({key})"]
        hint = self.rng.choices([*hints, f"COALESCE({count})"], [3, 3, 1, 1, 1])[0]
        return Relation(f"SELECT /*+ {hint} */ * FROM ({relation.sql})", relation.columns)

    def top_rows(self, relation: Relation) -> Relation:
        order = ", ".join(c.sql + self.rng.choice(["", " DESC"]) for c in relation.columns)
        return Relation(f"SELECT * FROM (SELECT * FROM ({relation.sql}) ORDER BY {order} LIMIT 25)", relation.columns)

    def exploded(self, relation: Relation) -> Relation:
        source = self.aliased(relation)
        return self.select([*source.columns, Column("explode(array(1, 7))", "int")], source.sql)


def random_query(rng: random.Random, tables: list[Table]) -> str:
    result = QueryWriter(rng, tables).query(depth=2, least_joins=1)
    return f"SELECT * FROM ({result.sql}) ORDER BY {result.columns[0].sql}" if rng.random() < 0.08 else result.sql


def random_conf(rng: random.Random) -> dict[str, str]:
    """Thresholds are scaled down to the tables, so that each rule sometimes fires."""
    conf = {
        "shuffle.partitions": rng.choice(["2", "4", "7"]),
        "autoBroadcastJoinThreshold": rng.choice(["-1", "-1", "1k", "3k", "8k", "10m"]),
    }
    tiny_partitions = {
        "adaptive.advisoryPartitionSizeInBytes": "500",
        "adaptive.coalescePartitions.minPartitionSize": "200",
    }
    skew = {
        "adaptive.skewJoin.skewedPartitionThresholdInBytes": "300",
        "adaptive.skewJoin.skewedPartitionFactor": "1.2",
    }
    optional = [
        (0.3, {"adaptive.enabled": "false"}),
        (0.15, {"join.preferSortMergeJoin": "false"}),
        (0.3, tiny_partitions | skew | {"files.maxPartitionBytes": "1m", "files.openCostInBytes": "1m"}),
        (0.1, {"adaptive.forceOptimizeSkewedJoin": "true"}),
        (0.05, {"adaptive.maxShuffledHashJoinLocalMapThreshold": "64m"}),
        (0.1, {"bucketing.coalesceBucketsInJoin.enabled": "true"}),
        (0.05, {"requireAllClusterKeysForCoPartition": "false"}),
        (0.05, {"optimizer.dynamicPartitionPruning.reuseBroadcastOnly": "false"}),
        (0.05, {"optimizer.runtime.bloomFilter.applicationSideScanSizeThreshold": "1k"}),
    ]
    for share, settings in optional:
        conf |= settings if rng.random() < share else {}
    return {f"spark.sql.{key}": value for key, value in conf.items()}
