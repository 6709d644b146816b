"""The chart script as its users run it. Its path is the one argument."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

SCRIPT = sys.argv.pop(1)
TIMES = {"hand/recipe": 8, "ferry/auto": 2, "hand/push": 6, "hand/batch": 1, "hand/exact": 0.7}


def report(times, **keys):
    rows = [{"by": "hand", "route": "copy", "cpu_ms": 0.5}] + [
        dict(zip(("by", "route"), name.split("/")), cpu_ms=ms, picture="0")
        for name, ms in times.items()
    ]
    head = {"device": "A card", "workload": "objects", "objects": 100000, "threads": 1}
    best = "batch" if "hand/batch" in times else "recipe"
    return json.dumps({**head, "best_by_hand": best, "rows": rows, **keys})


class Chart(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.output = Path(folder.name, "chart.svg")

    def draw(self, *reports, encoding="utf-8", flags=()):
        paths = [self.output.with_name(f"run {index}.json") for index in range(len(reports))]
        for path, content in zip(paths, reports):
            path.write_text(content, encoding=encoding)
        command = [sys.executable, SCRIPT, *paths, "-o", self.output, *flags]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def elements(self, tag):
        return ElementTree.parse(self.output).findall("{*}" + tag)

    def test_bars_are_as_long_as_their_ratios(self):
        self.draw(report(TIMES), report({"hand/recipe": 1, "ferry/auto": 2}, threads=4))
        lengths = [float(bar.get("width")) for bar in self.elements("rect")[-5:]]
        self.assertEqual([length / lengths[0] for length in lengths], [1, 0.125, 0.25, 1, 2])
        labels = [label.text for label in self.elements("text")]
        for label in "0.125", "1.00 ms, hand/batch", "100,000 objects, 4 threads":
            self.assertIn(label, labels)

    def test_an_outlier_is_cut_and_keeps_its_figure(self):
        self.draw(report({"hand/recipe": 1, "ferry/auto": 200}))
        recipe, outlier = (float(bar.get("width")) for bar in self.elements("rect")[-2:])
        self.assertAlmostEqual(outlier / recipe, 3, places=3)
        self.assertIn("200", [label.text for label in self.elements("text")])

    def test_a_matrix_fills_the_page_and_charts_the_largest_size(self):
        times = {**TIMES, "ferry/set": 4, "ferry/by-name": 12, "hand/sdl": 16, "ferry/push": 9}
        runs = [json.loads(report(times, objects=count, workload="a|b")) for count in (5000, 20000)]
        runs[1]["rows"][-1]["over_hand"] = 1.5
        page = self.output.with_name("page.md")
        begin, end = "<!-- tables of tools/bench/chart.py -->", "<!-- end of the tables -->"
        page.write_text(f"before\n{begin}\nstale\n{end}\nafter\n")
        self.draw(json.dumps({"runs": runs}), flags=["--page", page])
        self.assertRegex(page.read_text(), f"^before\n{begin}\n\nCPU time(?s:.*){end}\nafter\n$")
        self.assertNotIn("stale", page.read_text())
        lines = page.read_text().splitlines()
        row = r"| a\|b | 5,000 | 8.00 | 0.125 | 2.00 | 0.250 | 0.500 | 1.50 | 2.00 |"
        self.assertIn(row, lines)
        self.assertIn(r"| a\|b | 20,000 | push | 9.00 | 1.50 |", lines)
        labels = [label.text for label in self.elements("text")]
        self.assertIn("12.0 ms, ferry/by-name", labels)
        self.assertIn("20,000 objects", labels)
        self.assertNotIn("5,000 objects", labels)

        page.write_text("no marks")
        self.assertIn("page.md: the page lacks", self.draw(report(TIMES), flags=["--page", page]).stderr)

    def test_each_api_has_a_table_with_the_rows_that_it_ran(self):
        times = {**TIMES, "hand/grouped": 0.5, "ferry/stored": 4, "ferry/any-order": 1.5}
        passes = report(times, workload="passes", best_in_any_order="grouped")
        page = self.output.with_name("page.md")
        page.write_text("<!-- tables of tools/bench/chart.py --><!-- end of the tables -->")
        self.draw(passes, report(TIMES, api="webgpu", workload="skinned"), flags=["--page", page])
        vulkan, webgpu = page.read_text().split("with WebGPU on A card")
        self.assertIn("| `stored` | `auto` / best by hand | Best by hand, any order |", vulkan)
        self.assertIn("| passes | 100,000 | 8.00 | 0.125 | 0.250 | 0.500 | 2.00 | 0.0625 | 0.188 | 3.00 |", vulkan)
        self.assertIn("| skinned | 100,000 | 8.00 | 0.125 | 0.250 | 2.00 |\n", webgpu)
        self.assertNotIn("skinned", self.output.read_text())

    def test_text_stays_text_in_any_encoding_of_json(self):
        for encoding in "utf-8-sig", "utf-16":
            self.draw(report(TIMES, device="<g/> & é\x01"), encoding=encoding)
            self.assertRegex(self.elements("text")[1].text, "^<g/> & é\ufffd. Shorter is faster")
            self.output.unlink()

    def test_a_bad_report_is_named_and_the_old_chart_stays(self):
        self.output.write_text("old")
        for content, cause in (
            ("{", "line 1"),
            (report({"hand/recipe": 1}), "lacks 'ferry/auto'"),
            (report({**TIMES, "hand/recipe": 0}), "hand/recipe has a cpu_ms of 0"),
            (report(TIMES, failed=[{"by": "a", "route": "b", "reason": "c"}]), "a/b failed in objects: c"),
        ):
            result = self.draw(report(TIMES), content)
            self.assertEqual(result.returncode, 1)
            self.assertRegex(result.stderr, f"^chart: .*run 1.json: .*{cause}")
        self.assertEqual(self.output.read_text(), "old")


unittest.main()
