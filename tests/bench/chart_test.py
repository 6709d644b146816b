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
    return json.dumps({**head, "rows": rows, **keys})


class Chart(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.output = Path(folder.name, "chart.svg")

    def draw(self, *reports, encoding="utf-8"):
        paths = [self.output.with_name(f"run {index}.json") for index in range(len(reports))]
        for path, content in zip(paths, reports):
            path.write_text(content, encoding=encoding)
        command = [sys.executable, SCRIPT, *paths, "-o", self.output]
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

    def test_text_stays_text_in_any_encoding_of_json(self):
        for encoding in "utf-8-sig", "utf-16":
            self.draw(report(TIMES, device="<g/> & é\x01"), encoding=encoding)
            self.assertEqual(self.elements("text")[1].text, "<g/> & é\ufffd. Shorter is faster.")
            self.output.unlink()

    def test_a_bad_report_is_named_and_the_old_chart_stays(self):
        self.output.write_text("old")
        for content, cause in (
            ("{", "line 1"),
            (report({"hand/recipe": 1}), "lacks 'ferry/auto'"),
            (report({**TIMES, "hand/recipe": 0}), "hand/recipe has a cpu_ms of 0"),
        ):
            result = self.draw(report(TIMES), content)
            self.assertEqual(result.returncode, 1)
            self.assertRegex(result.stderr, f"^chart: .*run 1.json: .*{cause}")
        self.assertEqual(self.output.read_text(), "old")


unittest.main()
