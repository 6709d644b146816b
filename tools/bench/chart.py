#!/usr/bin/env python3
"""Turns reports of `ferry bench --json` into an SVG bar chart and the tables of a Markdown page."""

import argparse
import json
import math
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

WIDTH, MARGIN, LABELS, LONGEST_BAR, DETAILS = 880, 20, 210, 350, 625
HEADER, BAR, PITCH, GAP = 96, 16, 20, 18
LONGEST_RATIO = 3  # Longer bars are cut, so that one outlier does not flatten all others.
INK, FAINT = "#1f2328", "#59636e"
COLORS = {
    "The recipe": "#afb8c1",
    "SDL3": "#bf8700",
    "Best by hand": "#59636e",
    "ferry": "#0969da",
    "Its slowest other style": "#80ccff",
}
# A table has a column for each of these styles that one of its runs has.
ORDERED = ["auto", "set", "by-name", "unbatched", "host-draws", "c", "stored"]
ANY_ORDER = ["any-order", "stored-any-order"]
STYLES = ORDERED + ANY_ORDER
APIS = {"vulkan": "Vulkan", "webgpu": "WebGPU"}
TABLES_BEGIN, TABLES_END = "<!-- tables of tools/bench/chart.py -->", "<!-- end of the tables -->"


@dataclass
class Bar:
    series: str
    row: str
    ms: float
    ratio: float


@dataclass
class Run:
    """One workload at one size."""

    api: str
    device: str
    workload: str
    objects: int
    threads: int
    times: dict  # The CPU's ms, by the row's name.
    best: str  # The fastest row by hand that keeps the order, which may be the recipe.
    floor: str  # The fastest row by hand in any order.
    over_hand: dict  # ferry's named routes over the same by hand.
    charted: bool = True

    def size(self):
        threads = f", {self.threads} threads" if self.threads > 1 else ""
        return f"{self.objects:,} objects{threads}"

    def ratio(self, name, base="hand/recipe"):
        return self.times[name] / self.times[base] if name in self.times else None

    def reorders(self):
        return any(f"ferry/{style}" in self.times for style in ANY_ORDER)

    def bars(self):
        styles = [f"ferry/{style}" for style in ORDERED[1:] if f"ferry/{style}" in self.times]
        names = [
            "hand/recipe",
            "hand/sdl",
            None if self.best == "hand/recipe" else self.best,
            "ferry/auto",
            max(styles, key=self.times.get, default=None),
        ]
        return [
            Bar(series, name, self.times[name], self.ratio(name))
            for series, name in zip(COLORS, names)
            if name in self.times
        ]


def run_of(report):
    workload = f"{report['workload']}{', sorted' if report.get('sorted') else ''}"
    for row in report.get("failed", []):
        raise ValueError(f"{row['by']}/{row['route']} failed in {workload}: {row['reason']}")
    times = {f"{row['by']}/{row['route']}": float(row["cpu_ms"]) for row in report["rows"]}
    for name, ms in times.items():
        if not 0 < ms < math.inf:
            raise ValueError(f"{name} has a cpu_ms of {ms}")
    best = f"hand/{report['best_by_hand']}"
    floor = f"hand/{report.get('best_in_any_order', report['best_by_hand'])}"
    for name in "hand/recipe", "ferry/auto", best, floor:
        if name not in times:
            raise KeyError(name)
    over_hand = {
        row["route"]: float(row["over_hand"])
        for row in report["rows"]
        if "over_hand" in row and row["route"] not in STYLES
    }
    counts = int(report["objects"]), int(report["threads"])
    api = APIS[report.get("api", "vulkan")]
    return Run(api, report["device"], workload, *counts, times, best, floor, over_hand)


def runs_of(document):
    """Of a matrix, the chart has each workload at its largest size alone."""
    runs = [run_of(report) for report in document["runs"]] if "runs" in document else []
    for run in runs:
        run.charted = run.objects == max(it.objects for it in runs if it.workload == run.workload)
    return runs or [run_of(document)]


def read(path):
    try:
        return runs_of(json.loads(path.read_bytes()))
    except KeyError as error:
        sys.exit(f"chart: {path}: the report lacks {error}")
    except (AttributeError, OSError, TypeError, ValueError) as error:
        sys.exit(f"chart: {path}: {error}")


def text(x, y, words, color=INK, size=13, weight="normal"):
    # XML has no way to write these characters.
    words = re.sub(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", str(words))
    return (
        f'<text x="{x:.1f}" y="{y}" fill="{color}" font-size="{size}" font-weight="{weight}">'
        f"{escape(words)}</text>"
    )


def rect(x, y, width, height, color):
    return f'<rect x="{x}" y="{y}" width="{width:g}" height="{height}" fill="{color}"/>'


def figure(value):
    """Three digits or more, and never an exponent."""
    return f"{value:.{max(0, 2 - math.floor(math.log10(value)))}f}"


def draw(runs):
    devices = ", ".join(dict.fromkeys(str(run.device) for run in runs))
    title = f"CPU time for a frame on {runs[0].api}, relative to the recipe"
    parts = [
        text(MARGIN, 32, title, size=17, weight="bold"),
        text(MARGIN, 52, f"{devices}. Shorter is faster; bars end at {LONGEST_RATIO}.", FAINT),
    ]
    for index, (series, color) in enumerate(COLORS.items()):
        x = LABELS + 120 * index
        parts += [rect(x, 68, 12, 12, color), text(x + 18, 79, series)]

    longest = min(LONGEST_RATIO, max(bar.ratio for run in runs for bar in run.bars()))
    y = HEADER
    for run in runs:
        parts.append(text(MARGIN, y + 13, run.workload, weight="bold"))
        parts.append(text(MARGIN, y + 13 + PITCH, run.size(), FAINT, 12))
        for bar in run.bars():
            length = max(min(bar.ratio, longest) * (LONGEST_BAR / longest), 1)
            parts.append(rect(LABELS, y, length, BAR, COLORS[bar.series]))
            parts.append(text(LABELS + length + 8, y + 13, figure(bar.ratio), weight="bold"))
            parts.append(text(DETAILS, y + 13, f"{figure(bar.ms)} ms, {bar.row}", FAINT, 12))
            y += PITCH
        y += GAP
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y}" '
        f'viewBox="0 0 {WIDTH} {y}" font-family="Helvetica, Arial, sans-serif">'
    )
    return "\n".join([opening, rect(0, 0, WIDTH, y, "#ffffff"), *parts, "</svg>\n"])


def cell(value):
    if isinstance(value, float):
        return figure(value)
    return re.sub(r"([\\`*_\[\]<>|&])", r"\\\1", " ".join(str(value or "").split()))


def table(heading, rows):
    lines = [heading, ["---"] * len(heading)] + [[cell(value) for value in row] for row in rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def columns_of(run):
    """The run's figures by their headings, with None for a row that it lacks."""
    return {
        "Workload": run.workload,
        "Objects": run.size().replace(" objects", ""),
        "Recipe, ms": run.times["hand/recipe"],
        "Best by hand": run.ratio(run.best),
        "SDL3": run.ratio("hand/sdl"),
        **{f"`{style}`": run.ratio(f"ferry/{style}") for style in ORDERED},
        "`auto` / best by hand": run.ratio("ferry/auto", run.best),
        "Best by hand, any order": run.ratio(run.floor) if run.reorders() else None,
        **{f"`{style}`": run.ratio(f"ferry/{style}") for style in ANY_ORDER},
        **{f"`{style}` / that best": run.ratio(f"ferry/{style}", run.floor) for style in ANY_ORDER},
    }


def tables_of_api(runs):
    columns = [columns_of(run) for run in runs]
    heading = [name for name in columns[0] if any(it[name] is not None for it in columns)]
    rows = [[it[name] for name in heading] for it in columns]
    named = [
        [run.workload, run.size().replace(" objects", ""), route, run.times[f"ferry/{route}"], ratio]
        for run in runs
        for route, ratio in run.over_hand.items()
    ]
    devices = ", ".join(dict.fromkeys(cell(run.device) for run in runs))
    parts = [f"CPU time over the recipe's, with {runs[0].api} on {devices}:\n", table(heading, rows)]
    if named:
        heading = ["Workload", "Objects", "ferry's row", "CPU ms", "CPU / the same by hand"]
        parts += ["Rows that name their routes, or lack a feature:\n", table(heading, named)]
    return "\n".join(parts)


def tables(runs):
    apis = dict.fromkeys(run.api for run in runs)
    return "\n".join(tables_of_api([run for run in runs if run.api == api]) for api in apis)


def page_with_tables(path, runs):
    try:
        before, begun, rest = path.read_text(encoding="utf-8").partition(TABLES_BEGIN)
    except (OSError, ValueError) as error:
        sys.exit(f"chart: {path}: {error}")
    _, ended, after = rest.partition(TABLES_END)
    if not ended:
        sys.exit(f"chart: {path}: the page lacks {TABLES_BEGIN} and then {TABLES_END}")
    return f"{before}{begun}\n\n{tables(runs)}\n{ended}{after}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", nargs="+", type=Path, metavar="REPORT.json")
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="OUT.svg")
    parser.add_argument("--page", type=Path, metavar="PAGE.md", help="replace this page's tables")
    arguments = parser.parse_args()
    runs = [run for path in arguments.reports for run in read(path)]
    files = {arguments.output: draw([run for run in runs if run.charted and run.api == runs[0].api])}
    if arguments.page:
        files[arguments.page] = page_with_tables(arguments.page, runs)
    for path, content in files.items():
        try:
            path.write_text(content, encoding="utf-8", errors="replace")
        except OSError as error:
            sys.exit(f"chart: {path}: {error}")


if __name__ == "__main__":
    main()
