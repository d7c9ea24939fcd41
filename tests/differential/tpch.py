"""Small tables with the shape of TPC-H's, for the queries of tpch.sql."""

import datetime
import decimal
import random
from collections.abc import Callable
from typing import Any

import pyarrow as pa
from tables import Table

REGIONS = ["AFRICA", "AMERICA", "ASIA", "EUROPE", "MIDDLE EAST"]
NATIONS = {"ALGERIA": 0, "BRAZIL": 1, "CANADA": 1, "CHINA": 2, "INDIA": 2, "FRANCE": 3, "GERMANY": 3, "SAUDI ARABIA": 4}
SUPPLIERS, PARTS, CUSTOMERS, ORDERS = 40, 600, 300, 3000
Record = dict[str, Any]


def as_table(name: str, prefix: str, records: list[Record], files: int = 1) -> Table:
    def column(key: str) -> pa.Array:
        values = [record[key] for record in records]
        return pa.array(values, pa.decimal128(15, 2) if isinstance(values[0], decimal.Decimal) else None)

    return Table(name, pa.table({f"{prefix}_{key}": column(key) for key in records[0]}), files=files)


class RecordWriter:
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)

    def cents(self, low: int, high: int) -> decimal.Decimal:
        return decimal.Decimal(self.rng.randint(low, high)).scaleb(-2)

    def words(self, *choices: str) -> str:
        return " ".join(self.rng.choice(options.split("|")) for options in choices)

    def party(self, kind: str, key: int) -> Record:
        nation = self.rng.randrange(len(NATIONS))
        return {
            "name": f"{kind}#{key:09}",
            "address": f"{self.rng.randrange(999)} Road {key}",
            "nationkey": nation,
            "phone": f"{self.rng.randint(10, 34)}-{self.rng.randrange(10**7):07}",
            "acctbal": self.cents(-99999, 999999),
            "comment": self.words("Customer|quiet|regular|bold", "files|sends", "Complaints|thanks|notes"),
        }

    def supplier(self, key: int) -> Record:
        return {"suppkey": key} | self.party("Supplier", key)

    def customer(self, key: int) -> Record:
        return {"custkey": key, "mktsegment": self.words("BUILDING|MACHINERY|HOUSEHOLD")} | self.party("Customer", key)

    def part(self, key: int) -> Record:
        return {
            "partkey": key,
            "name": self.words("forest|green|red|ivory", "green|blue|snow|tan"),
            "mfgr": f"Manufacturer#{key % 5 + 1}",
            "brand": self.words("Brand#12|Brand#23|Brand#34|Brand#45"),
            "type": self.words("ECONOMY|PROMO|MEDIUM", "ANODIZED|POLISHED", "STEEL|BRASS"),
            "size": self.rng.randint(1, 20),
            "container": self.words("SM|MED|LG", "BOX|PACK|CASE"),
        }

    def order(self, key: int) -> Record:
        return {
            "orderkey": key,
            "custkey": self.rng.randrange(CUSTOMERS * 2 // 3),
            "orderstatus": self.words("F|O"),
            "totalprice": self.cents(100000, 40000000),
            "orderdate": datetime.date(1992, 1, 1) + datetime.timedelta(self.rng.randrange(2400)),
            "orderpriority": self.words("1-URGENT|2-HIGH|3-MEDIUM|5-LOW"),
            "shippriority": 0,
            "comment": self.words("special|plain|final", "late|early", "requests|packages"),
        }

    def line(self, order: Record) -> Record:
        part = self.rng.randrange(PARTS)
        shipped = order["orderdate"] + datetime.timedelta(self.rng.randint(1, 121))
        return {
            "orderkey": order["orderkey"],
            "partkey": part,
            "suppkey": supplier_of(part, self.rng.randrange(4)),
            "quantity": self.cents(1, 50) * 100,
            "extendedprice": self.cents(90000, 9000000),
            "discount": self.cents(0, 10),
            "tax": self.cents(0, 8),
            "returnflag": self.words("R|A|N"),
            "linestatus": self.words("O|F"),
            "shipdate": shipped,
            "commitdate": order["orderdate"] + datetime.timedelta(self.rng.randint(30, 90)),
            "receiptdate": shipped + datetime.timedelta(self.rng.randint(1, 30)),
            "shipinstruct": self.words("DELIVER IN PERSON|NONE"),
            "shipmode": self.words("AIR|MAIL|SHIP|TRUCK"),
        }

    def offer(self, index: int) -> Record:
        part = index // 4
        stock = {"availqty": self.rng.randint(1, 9999), "supplycost": self.cents(100, 100000)}
        return {"partkey": part, "suppkey": supplier_of(part, index % 4)} | stock


def supplier_of(part: int, index: int) -> int:
    return (part + index * SUPPLIERS // 4) % SUPPLIERS


def tables(seed: int) -> list[Table]:
    def each(make: Callable[[int], Record], count: int) -> list[Record]:
        return [make(key) for key in range(count)]

    writer = RecordWriter(seed)
    orders = each(writer.order, ORDERS)
    lines = [writer.line(order) for order in orders for _ in range(writer.rng.randint(1, 7))]
    nations = [{"nationkey": key, "name": name, "regionkey": NATIONS[name]} for key, name in enumerate(NATIONS)]
    return [
        as_table("region", "r", [{"regionkey": key, "name": name} for key, name in enumerate(REGIONS)]),
        as_table("nation", "n", nations),
        as_table("supplier", "s", each(writer.supplier, SUPPLIERS)),
        as_table("customer", "c", each(writer.customer, CUSTOMERS)),
        as_table("part", "p", each(writer.part, PARTS)),
        as_table("partsupp", "ps", each(writer.offer, PARTS * 4)),
        as_table("orders", "o", orders, files=2),
        as_table("lineitem", "l", lines, files=3),
    ]
