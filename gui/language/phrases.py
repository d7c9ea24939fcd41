"""Finds the English that reaches the window from outside Qt: the model's sentences, and the lessons' texts."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

# Every phrase under these paths is taken, so that a new sentence cannot be forgotten.
SOURCES = ("model", "simulator", "app")
# Parts with no words for the window: those of other commands, and those whose strings are Spark's own.
NOT_SHOWN = re.compile(
    r"model/(advisor/fleet|advisor/diagnosis/ranking|advisor/tune/gate|history/calibrate|plan|prediction/cost)\b"
    r"|model/base/(types|conf/\w*keys|conf/secrets|conf/platform)|model/history/log/(error_text|logged_(plan|row_change|write|source))"
    r"|app/(calibrate|diff|fleet|frame|history|init|spark|tune/frame_code)\b"
)
# Calls whose text is an error about the input, is searched for, or is code.
NOT_FOR_READERS = re.compile(
    r"raise\w*|reject\w*|refuse\w*|fail|Diagnostic|logic_error|interpret_error|unexpected"
    r"|contains|starts_with|ends_with|r?find(_\w+)?|text_after"
)
TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?\*/|^\#[^\n]*|R"(?P<fence>\w*)\(.*?\)(?P=fence)"|(?P<text>(?:"(?:[^"\\\n]|\\.)*"\s*)+)"""
    r"""|(?<!\w)'(?:[^'\\]|\\.)+'|(?P<open>\w*[({])|(?P<close>[)}])|\w+""",
    re.DOTALL | re.MULTILINE,
)
FIELD = re.compile(r"\{\{\}\}|\{(\d*)(?::(?:[^{}]|\{\d*\})*)?\}")

# What the search below cannot tell from names: lower-case words, and phrases that the model glues together.
# The terms are translated wherever they stand; the headings only where they are the whole text.
TERMS = (
    "left, right, about, few, smaller, larger, within, over, falls, rises, fell, rose, exceeds, replayed, hashed, "
    "bucketed, join, aggregate, window, sort, shuffle, collect, write, broadcast, sample, round-robin, sort-merge, "
    "nested-loop, nothing, breaks, shuffle-serving"
)
HEADINGS = (
    "allowed, built, change, changes, cluster, collected, core-hours, cost, executors, failed, headroom, input, joins, "
    "key, limit, needs, new, none, of, off, on, ok, outcome, queries, query, rows, same, seconds, skew, spill, stage, "
    "table, tasks, time, output, exchanges, replaying, sweeping, chosen, unsafe, coalesced"
)
GLUED = (
    "{} by {}, {} by ranges of {}, {} to one task, {} round-robin, {} task(s), {} line(s), {} job(s), {} event(s), "
    "{} SQL execution(s), {} failed attempt(s), {} slow task(s), {} executor(s), {} query, {} queries, a measured {}, "
    "an estimated {}, A {}, the {} of {}, shuffle by {}, shuffle by ranges of {}, {} to one partition, dealt out, "
    "{} {} free, {} {} over, {} {} the limit, {} sort-merge, {} shuffled hash, {} nested-loop, {} Cartesian, "
    "{} run-time {}, {} skew-split {}, shuffle partitions, shuffle records, shuffle bytes, broadcast bytes, "
    "heaviest task records, join rows"
)
# What the executor and the log reader say beside a progress bar.
PROGRESS = (
    "reading the log, generating {}, profiling {}, counting the rows of {}, counting the keys of {}, "
    "inferring the columns of {}, running tasks, writing the result"
)
# The fields of a lesson or a scenario that hold text for the reader.
LESSON_TEXTS = {"title", "about", "ask", "reveal", "hint", "label", "moral", "says", "interview"}
LESSON_LISTS = {"choices", "answer"}


def literals(source: str) -> Iterator[tuple[str, list[str]]]:
    """Each string literal of C++ source, with the calls and braces that it stands in, the innermost last."""
    around: list[str] = []
    for token in TOKEN.finditer(source):
        if token["open"]:
            around.append(token["open"][:-1])
        elif token["close"] and around:
            around.pop()
        elif token["text"]:
            text = "".join(re.findall(r'"((?:[^"\\\n]|\\.)*)"', token["text"]))
            yield re.sub(r"\\(.)", lambda escape: "\n" if escape[1] == "n" else escape[1], text), around


def is_phrase(text: str) -> bool:
    words = FIELD.sub("0", text)
    if text.endswith("\n"):  # code
        return False
    if re.fullmatch(r"[A-Z][a-z]+(-[a-z]+)?[:.]?", words):
        return True
    return " " in words and re.search(r"(?<![\w.`\"=-])[A-Za-z][a-z]+(?![\w(=]|\.\w)", words) is not None


def template(phrase: str) -> str:
    """A phrase as the window looks it up. One that is glued to other text gets a field where that text goes."""
    text = re.sub(r"^\s+(?=[A-Z]|help)|(?<=[a-z]\.) $", "", phrase)
    text = ("{}" if re.match(r"[ ,;:.]", text) else "") + FIELD.sub("{}", text) + ("{}" if text.endswith(" ") else "")
    return re.sub(r"(\{\})+", "{}", text)


def model_phrases(root: Path) -> Iterator[str]:
    yield from f"{HEADINGS}, {GLUED}, {PROGRESS}".split(", ")
    for folder in SOURCES:
        for file in sorted((root / folder).rglob("*")):
            name = file.relative_to(root).as_posix()
            if file.suffix not in (".cpp", ".h") or NOT_SHOWN.match(name):
                continue
            for text, around in literals(file.read_text()):
                if any(NOT_FOR_READERS.fullmatch(call) for call in around):
                    continue
                if around[-1:] == ["plural"]:
                    yield f"{{}} {text}(s)"
                elif is_phrase(text) or (around[-1:] == ["message"] and re.fullmatch("[a-z]+", text)):
                    yield text


def texts_in(node: Any) -> Iterator[str]:
    if isinstance(node, list):
        for item in node:
            yield from texts_in(item)
    if not isinstance(node, dict):
        return
    for key, value in node.items():
        if key in LESSON_TEXTS or key in LESSON_LISTS:
            texts = value if key in LESSON_LISTS else [value]
            yield from (text if isinstance(text, str) else " ".join(text) for text in texts)
        elif key == "values":
            yield from (text.split(" => ")[0] for text in value if " => " in str(text))
        elif key not in ("scenario", "tables", "conf", "changes"):
            if key == "cases":
                yield from (name.replace("_", " ") for name in value)
            yield from texts_in(value)


def lesson_phrases(root: Path) -> Iterator[str]:
    yield from ("Myth", "Fact")
    for file in sorted((root / "scenarios").rglob("*.json")):
        yield from texts_in(json.loads(file.read_text()))
