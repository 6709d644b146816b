#!/usr/bin/env python3
"""Draws the CPU times in reports of `ferry bench --json` as an SVG bar chart."""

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
INK, FAINT = "#1f2328", "#59636e"
COLORS = {"The recipe": "#afb8c1", "Best by hand": "#59636e", "ferry": "#0969da"}


@dataclass
class Bar:
    series: str
    row: str
    ms: float
    ratio: float


@dataclass
class Group:
    device: str
    workload: str
    size: str
    bars: list


def group_of(report):
    """The recipe, the fastest other row by hand if there is one, and ferry/auto."""
    times = {f"{row['by']}/{row['route']}": float(row["cpu_ms"]) for row in report["rows"]}
    for name, ms in times.items():
        if not 0 < ms < math.inf:
            raise ValueError(f"{name} has a cpu_ms of {ms}")
    # A row without a picture draws nothing, and hand/exact is spared the repacking.
    rivals = [
        f"hand/{row['route']}"
        for row in report["rows"]
        if row["by"] == "hand" and "picture" in row and row["route"] not in ("recipe", "exact")
    ]
    names = ["hand/recipe", min(rivals, key=times.get, default=None), "ferry/auto"]
    bars = [
        Bar(series, name, times[name], times[name] / times["hand/recipe"])
        for series, name in zip(COLORS, names)
        if name
    ]
    threads = f", {report['threads']} threads" if report["threads"] > 1 else ""
    size = f"{report['objects']:,} objects{threads}"
    return Group(report["device"], report["workload"], size, bars)


def read(path):
    try:
        return group_of(json.loads(path.read_bytes()))
    except KeyError as error:
        sys.exit(f"chart: {path}: the report lacks {error}")
    except (OSError, TypeError, ValueError) as error:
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


def draw(groups):
    devices = ", ".join(dict.fromkeys(str(group.device) for group in groups))
    parts = [
        text(MARGIN, 32, "CPU time for a frame, relative to the recipe", size=17, weight="bold"),
        text(MARGIN, 52, f"{devices}. Shorter is faster.", FAINT),
    ]
    for index, (series, color) in enumerate(COLORS.items()):
        x = LABELS + 130 * index
        parts += [rect(x, 68, 12, 12, color), text(x + 18, 79, series)]

    scale = LONGEST_BAR / max(bar.ratio for group in groups for bar in group.bars)
    y = HEADER
    for group in groups:
        parts.append(text(MARGIN, y + 13, group.workload, weight="bold"))
        parts.append(text(MARGIN, y + 13 + PITCH, group.size, FAINT, 12))
        for bar in group.bars:
            length = max(bar.ratio * scale, 1)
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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", nargs="+", type=Path, metavar="REPORT.json")
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="OUT.svg")
    arguments = parser.parse_args()
    svg = draw([read(path) for path in arguments.reports])
    try:
        arguments.output.write_text(svg, encoding="utf-8")
    except OSError as error:
        sys.exit(f"chart: {arguments.output}: {error}")


if __name__ == "__main__":
    main()
