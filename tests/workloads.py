"""Real programs to profile, shared by the end-to-end tests and the benchmark.

Each function writes its input into `folder` and returns a command that runs from any working
directory and does all of its work again on each run. Commands that run at the same time need a
folder each. The work grows about in proportion to `size`: at size 1, g++ and sqlite take some 9 s
and make 2 s.
"""

import math
from collections.abc import Callable
from pathlib import Path

TEMPLATE_HEAVY_CPP = """\
#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <utility>
#include <variant>
#include <vector>

template <int N> struct Record {
    int key;
    std::string name;
    bool operator<(const Record &other) const { return key % (N + 2) < other.key % (N + 2); }
};

template <int N> std::size_t summarise(const std::vector<int> &keys)
{
    std::vector<Record<N>> records;
    for (int key : keys)
        records.push_back({key, std::to_string(key)});
    std::sort(records.begin(), records.end());

    std::map<Record<N>, std::variant<int, std::string, Record<N>>> values;
    std::unordered_map<int, std::shared_ptr<Record<N>>> by_key;
    for (const auto &record : records) {
        values[record] = record;
        by_key[record.key] = std::make_shared<Record<N>>(record);
    }
    std::function<std::size_t(Record<N>)> weigh = [&](auto record) { return values.count(record); };
    return weigh(records.front()) + by_key.size();
}

template <int... N>
std::size_t summarise_all(const std::vector<int> &keys, std::integer_sequence<int, N...>)
{
    return (summarise<N>(keys) + ...);
}

std::size_t run(const std::vector<int> &keys)
{
    return summarise_all(keys, std::make_integer_sequence<int, INSTANCES>{});
}
"""

SMALL_C = """\
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int compare(const void *left, const void *right)
{
    return *(const int *)left % (NUMBER + 2) - *(const int *)right % (NUMBER + 2);
}

int parse_NUMBER(char *text, int *values, int capacity)
{
    int count = 0;
    for (char *word = strtok(text, ","); word && count < capacity; word = strtok(NULL, ","))
        values[count++] = atoi(word) + NUMBER;
    qsort(values, count, sizeof *values, compare);
    return count;
}

void print_NUMBER(const int *values, int rows, int columns)
{
    for (int row = 0; row < rows; row++) {
        long sum = 0;
        for (int column = 0; column < columns; column++)
            sum += values[row * columns + column] * (column + NUMBER);
        printf("%d: %ld\\n", row, sum);
    }
}
"""

MAKEFILE = """\
all: $(patsubst %.c,%.o,$(wildcard *.c))
%.o: %.c
\tgcc -O2 -c $< -o $@
"""

# Sorts, groups and joins a batch of generated orders.
HEAVY_QUERY = """\
WITH RECURSIVE
  numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 100000),
  orders AS MATERIALIZED (
    SELECT n AS id, n * 7919 % 5003 AS customer, printf('item-%05d', n * 31 % 20011) AS item,
           n * 104729 % 9973 / 100.0 AS price
    FROM numbers),
  totals AS (
    SELECT customer, sum(price) AS spent, count(DISTINCT item) AS items
    FROM orders GROUP BY customer),
  ranked AS (
    SELECT item, spent, items, rank() OVER (PARTITION BY item ORDER BY price DESC) AS place
    FROM orders JOIN totals USING (customer))
SELECT count(*), round(avg(spent)), max(items) FROM ranked WHERE place <= 3 AND item LIKE '%1%';
"""


def gxx(folder: Path, size: float = 1) -> list[str]:
    """g++ on a template-heavy file: one large stripped binary, and very deep stacks."""
    folder = _created(folder)
    # Beyond size 1 the file is compiled several times, since a larger one would take gigabytes.
    compilations = math.ceil(size)
    instances = _scaled(18, size / compilations)
    source = folder / "templates.cpp"
    source.write_text(TEMPLATE_HEAVY_CPP.replace("INSTANCES", str(instances)))
    # With several inputs g++ takes no -o, and writes to its working directory.
    inputs = [source.name] * compilations
    return ["env", "-C", str(folder), "g++", "-std=c++17", "-O2", "-c", *inputs]


def make(folder: Path, size: float = 1) -> list[str]:
    """`make -j2` over 100 small C files: hundreds of short processes."""
    folder = _created(folder)
    for stale in folder.glob("unit*.c"):
        stale.unlink()
    for number in range(_scaled(100, size)):
        (folder / f"unit{number}.c").write_text(SMALL_C.replace("NUMBER", str(number)))
    (folder / "Makefile").write_text(MAKEFILE)
    return ["make", "-j2", "--always-make", "--silent", "-C", str(folder)]


def sqlite(folder: Path, size: float = 1) -> list[str]:
    """The sqlite3 shell on a heavy query: one process, with its time in a stripped library."""
    script = _created(folder) / "query.sql"
    # Temporary tables stay in memory, so that the disk plays no part.
    script.write_text("PRAGMA temp_store = MEMORY;\n" + HEAVY_QUERY * _scaled(28, size))
    return ["sqlite3", "-bail", "-init", "/dev/null", ":memory:", f".read '{script}'"]


WORKLOADS: dict[str, Callable[[Path, float], list[str]]] = {
    "g++": gxx,
    "make": make,
    "sqlite": sqlite,
}

# The size at which each takes about 2 s.
SHORT_SIZES = {"g++": 0.1, "make": 1.0, "sqlite": 0.25}


def _created(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return folder.resolve()


def _scaled(count: int, size: float) -> int:
    return max(1, round(count * size))
