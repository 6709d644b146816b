"""Checks the relative links of the Markdown pages in a folder and in its docs, with their anchors.

usage: check_links.py FOLDER ROOT
A link may not lead out of ROOT, which is the source tree or the prefix of an installed copy.
"""
import re
import sys
import tempfile
from pathlib import Path


def prose(page):
    """Yields the numbered lines that are outside fenced blocks."""
    fenced = False
    for number, line in enumerate(page.read_text(encoding="utf-8").splitlines(), 1):
        if line.lstrip().startswith("```"):
            fenced = not fenced
        elif not fenced:
            yield number, line


def anchors(page):
    """The anchors of a page's headings, as GitHub makes them."""
    found = set()
    for _, line in prose(page):
        if heading := re.match(r"#+ (.*)", line):
            name = re.sub(r"[^\w -]", "", heading[1].lower()).replace(" ", "-")
            anchor, repeats = name, 0
            while anchor in found:
                repeats += 1
                anchor = f"{name}-{repeats}"
            found.add(anchor)
    return found


def check(folder, root):
    """Returns the number of relative links, and a message for each that is broken."""
    count, faults = 0, []
    for page in sorted([*folder.glob("*.md"), *folder.glob("docs/*.md")]):
        for number, line in prose(page):
            for link in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]*`", "", line)):
                if re.match(r"\w+:", link):
                    continue
                count += 1
                path, _, anchor = link.partition("#")
                target = (page.parent / path).resolve() if path else page.resolve()
                if not target.exists() or root.resolve() not in target.parents:
                    faults.append(f"{page}:{number}: there is no file for {link}")
                elif anchor and (target.suffix != ".md" or anchor not in anchors(target)):
                    faults.append(f"{page}:{number}: there is no heading for {link}")
    return count, faults


def check_the_checker():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.md").write_text(
            "# A `b()`\n[ok](#a-b) [x](#c) [x](b.md) [x](..) `[code](c.md)`\n```\n# C\n```\n")
        count, faults = check(Path(folder), Path(folder))
        assert (count, [fault.split()[-1] for fault in faults]) == (4, ["#c", "b.md", ".."]), faults


if __name__ == "__main__":
    check_the_checker()
    links, broken = check(Path(sys.argv[1]), Path(sys.argv[2]))
    print(*broken, f"{len(broken)} of {links} links are broken", sep="\n")
    sys.exit(1 if broken or links == 0 else 0)
