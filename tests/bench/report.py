"""report.py KARAT: how quickly headless Chromium shows the report of a check in which 1,000 cases fail."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import browser as chromium
from timing import print_head, print_row

LOADING = "performance.getEntriesByType('navigation')[0].domContentLoadedEventEnd"
STEP = "dispatchEvent(new KeyboardEvent('keydown', {key: 'n'}))"
FILTER = "search.value = `case-${turn % 10}`; search.dispatchEvent(new Event('input'))"


def mean_ms(browser, action):
    """Reading a size makes the browser lay the page out."""
    return browser.evaluate(f"""(start => {{
        for (let turn = 0; turn < 50; ++turn) {{ {action}; document.body.offsetHeight; }}
        return (performance.now() - start) / 50;
    }})(performance.now())""")


def write_report(program, folder, count):
    scene = {"width": 64, "height": 64, "background": "red"}
    cases = [{"name": f"case-{number:05}", "inlineScene": scene, "golden": number % (count // 1000) == 0}
             for number in range(count)]
    matrix = Path(folder, "matrix.json")

    def karat(*arguments, status):
        matrix.write_text(json.dumps({"cases": [{**case, "expect": [{"blank": True}]} for case in cases]}))
        done = subprocess.run([program, *arguments, "--goldens", "goldens"], cwd=folder, capture_output=True)
        if done.returncode != status:
            raise RuntimeError(done.stderr.decode())

    karat("check", matrix, status=1)
    karat("approve", "--all", "--allow-blank", status=0)
    scene["background"] = "blue"
    karat("check", matrix, status=1)
    return Path(folder, "karat-out/report.html").as_uri()


def main(program):
    browser = chromium.start_or_skip()
    print_head("Cases", "Loading", "A step to the next failure", "Filtering by name")
    for count in (5_000, 50_000):
        with tempfile.TemporaryDirectory() as folder:
            page = write_report(Path(program).resolve(), folder, count)
            loading = median(browser.open(page) or browser.evaluate(LOADING) for _ in range(5))
            print_row(f"{count:,}", loading, mean_ms(browser, STEP), mean_ms(browser, FILTER))


if __name__ == "__main__":
    main(*sys.argv[1:])
