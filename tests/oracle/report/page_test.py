"""The HTML report and `karat review` in headless Chromium: page_test.py KARAT [unittest's arguments]."""

import base64
import functools
import http.client
import http.server
import os
import sys
import threading
import unittest
from pathlib import Path
from urllib.parse import quote, urlsplit

import browser as chromium
from workspace import Workspace, png

BLUE, RED, YELLOW = (10, 20, 200, 255), (200, 30, 10, 255), (250, 240, 0, 255)
AWKWARD_NAME = "<img src=x onerror=alert(1)> 'a' 100% #1 & é"


def flat(colour):
    return png(40, 30, lambda x, y: YELLOW if (x, y) == (0, 0) else colour)


class PageTest(unittest.TestCase):
    def setUp(self):
        self.space = Workspace(PROGRAM, self)
        BROWSER.errors()

    def pair(self, name, expected, actual):
        self.space.write(f"goldens/{name}.png", expected)
        self.space.write(f"shots/{name}.png", actual)

    def stage_point(self, across, down=0.5):
        box = BROWSER.evaluate("document.getElementById('canvas').getBoundingClientRect()")
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def canvas_row(self):
        """The colours across the middle of the canvas. Only a served page may read them."""
        BROWSER.settle()
        row = BROWSER.evaluate(
            "[...canvas.getContext('2d').getImageData(0, canvas.height / 2 + 3, canvas.width, 1).data]"
        )
        return list(zip(*[iter(row)] * 4))

    def value_under_cursor(self, role):
        levels = BROWSER.wait_for(lambda: BROWSER.texts(f"#{role}-value code"), f"the {role} value")
        return tuple(map(int, levels))


class OfflineReport(PageTest):
    def tearDown(self):
        self.assertEqual(BROWSER.errors(), [])

    def test_failures_come_first_and_the_keyboard_walks_them(self):
        self.pair("a-same", flat(BLUE), flat(BLUE))
        self.pair("m-changed", flat(BLUE), flat(RED))
        self.space.write("shots/b-new.png", flat(RED))
        self.space.write("shots/z-torn.png", flat(RED)[:60])
        self.space.check()
        BROWSER.open(self.space.offline_page())
        self.assertEqual(BROWSER.text("#verdict"), "3 of 4 failed")
        self.assertEqual(BROWSER.texts(".name"), ["z-torn", "m-changed", "b-new", "a-same"])
        for key, name in [
            ("n", "m-changed"),
            ("n", "b-new"),
            ("n", "z-torn"),
            ("p", "b-new"),
            ("Down", "a-same"),
        ]:
            BROWSER.press(key)
            self.assertEqual(BROWSER.text("#case-name"), name)
        BROWSER.press("/", "n", "e", "w", "Enter")
        self.assertEqual(BROWSER.texts(".name"), ["b-new"])
        self.assertEqual(BROWSER.texts("#case-actions button"), ["Copy the approve command"])

    def test_axes_are_the_grids_columns(self):
        dot = {"quads": {"centers": [8, 8], "radius": [4], "color": ["ink"]}}
        scene = {
            "width": 16,
            "height": 16,
            "palette": {"ink": "red"},
            "layers": [{"name": "dots", "items": [dot]}],
        }
        for night_ink in ("blue", "lime"):
            self.space.run("approve", "--all")
            themes = [{"name": "day"}, {"name": "night", "palette": {"ink": night_ink}}]
            self.space.write(
                "matrix.json",
                {
                    "cases": [{"name": "dot", "inlineScene": scene}],
                    "axes": {"theme": themes, "scale": [1, 2]},
                },
            )
            self.space.check("matrix.json")
        BROWSER.open(self.space.offline_page())
        self.assertEqual(BROWSER.texts("#columns div"), ["day · 1x", "day · 2x", "night · 1x", "night · 2x"])
        self.assertEqual(BROWSER.texts(".cell"), ["✓", "✓", "≠", "≠"])
        BROWSER.press("Right")
        self.assertEqual(BROWSER.text("#case-name"), "dot@night@2x")
        self.assertIn("layers[0].items[0] (quads in “dots”)", BROWSER.text(".region"))
        BROWSER.press("g")
        BROWSER.wait_for(
            lambda: BROWSER.evaluate("[...document.images].map(image => image.naturalWidth)") == [16, 32],
            "thumbnails",
        )

    def test_values_under_the_cursor_are_the_files_own(self):
        cases = {
            "deep": (16, (30000, 2, 65535, 65535), (30100, 2, 65535, 65535)),
            AWKWARD_NAME: (8, (201, 99, 7, 3), (200, 99, 7, 3)),
        }
        for name, (depth, before, after) in cases.items():
            self.pair(
                name,
                png(40, 30, lambda x, y: before, depth),
                png(40, 30, lambda x, y: after if (x, y) == (31, 7) else before, depth),
            )
        self.space.check()
        page = self.space.offline_page()
        for name, (_, before, after) in cases.items():
            BROWSER.open(page + "#" + quote(name, safe="'()"))
            self.assertEqual(BROWSER.text("#case-name"), name)
            BROWSER.wait_for(lambda: BROWSER.text("#zoom") != "3200%", "the pictures")
            BROWSER.press("r")
            BROWSER.point(*self.stage_point(0.25))
            self.assertEqual(
                (self.value_under_cursor("expected"), self.value_under_cursor("actual")), (before, after)
            )
            self.assertEqual(BROWSER.text("#readout > code").strip(), "31, 7")
            self.assertEqual(len(BROWSER.texts("#readout .moved")), 2)

    def test_names_stay_text(self):
        name = "</script><!--<script> {{data}}"
        self.space.write(
            "matrix.json",
            {"cases": [{"name": "a", "inlineScene": {"width": 4, "height": 4, "background": name}}]},
        )
        self.space.write("shots/" + AWKWARD_NAME + ".png", flat(RED))
        self.space.check("matrix.json")
        BROWSER.open(self.space.offline_page())
        self.assertIn(name, BROWSER.text("#details"))
        self.space.check()
        BROWSER.open((self.space.root / "karat-out/report.html").as_uri())
        self.assertEqual(BROWSER.texts(".name"), [AWKWARD_NAME])
        self.assertEqual(BROWSER.evaluate("document.images.length"), 0)

    def test_five_thousand_cases_make_few_elements(self):
        def case(number):
            scene = {"width": 8, "height": 8, "background": "red"}
            return {
                "name": f"case-{number:04}",
                "inlineScene": scene,
                "golden": False,
                "expect": [{"blank": number % 500 != 7}],
            }

        self.space.write("matrix.json", {"cases": [case(number) for number in range(5000)]})
        self.space.check("matrix.json")
        BROWSER.open(self.space.offline_page())
        self.assertEqual(BROWSER.text("#verdict"), "10 of 5,000 failed")
        self.assertEqual(BROWSER.texts(".name")[:2], ["case-0007", "case-0507"])
        BROWSER.evaluate("matrix.scrollTo(0, 1e9)")
        BROWSER.wait_for(lambda: "case-4999" in BROWSER.texts(".name"), "the last row")
        self.assertLess(BROWSER.evaluate("document.querySelectorAll('*').length"), 600)

    @unittest.skipUnless(os.environ.get("KARAT_TEST_DATA"), "KARAT_TEST_DATA is not set")
    def test_every_kind_of_png_is_read_as_the_program_reads_it(self):
        reader = (Path(__file__).parents[3] / "oracle/report/page/pixels.js").read_text()
        decode = f"""(async (file) => {{ {reader}
            const {{ full, at }} = await decodePng(Uint8Array.from(atob(file), c => c.charCodeAt(0)));
            const rows = [];
            for (let y = 0; at(0, y); ++y) {{
                rows.push([]);
                for (let x = 0; at(x, y); ++x) rows[y].push(at(x, y));
            }}
            return [full, rows]; }})(arguments[0])"""
        files = sorted(Path(os.environ["KARAT_TEST_DATA"], "compare/pngsuite").glob("[bfst]*.png"))
        self.assertGreater(len(files), 10)
        for file in files:
            full, rows = BROWSER.evaluate(decode, base64.b64encode(file.read_bytes()).decode())
            self.pair(
                file.stem,
                without_colour_profile(file.read_bytes()),
                png(len(rows[0]), len(rows), lambda x, y: rows[y][x], 8 if full == 255 else 16),
            )
        self.assertEqual(self.space.check(), [])


def without_colour_profile(file):
    kept, at = file[:8], 8
    while at < len(file):
        end = at + 12 + int.from_bytes(file[at:][:4], "big")
        if file[at:][4:8] not in (b"gAMA", b"cHRM", b"iCCP"):
            kept += file[at:end]
        at = end
    return kept


class Review(PageTest):
    def setUp(self):
        super().setUp()
        self.pair("first", flat(BLUE), flat(RED))
        self.pair("second", flat(BLUE), flat(RED))
        self.space.check()
        self.url = self.space.review()

    def golden_is_untouched(self):
        return (self.space.root / "goldens/first.png").read_bytes() == flat(BLUE)

    def wait_for_notice(self, text):
        BROWSER.wait_for(lambda: text in BROWSER.text("#notice"), f"a notice with {text!r}")

    def test_four_ways_to_compare(self):
        BROWSER.open(self.url)
        row = BROWSER.wait_for(lambda: {RED, BLUE} <= set(row := self.canvas_row()) and row, "the pictures")
        self.assertEqual((row[len(row) // 4 + 3], row[len(row) * 3 // 4 + 3]), (BLUE, RED))
        outline = (255, 47, 185, 255)
        self.assertIn(outline, row)

        BROWSER.press("o", "2")
        row = self.canvas_row()
        self.assertNotIn(outline, row)
        self.assertAlmostEqual(row.count(BLUE), row.count(RED), delta=3)
        BROWSER.drag(self.stage_point(0.5), self.stage_point(0.6))
        self.assertGreater(self.canvas_row().count(BLUE), 1.5 * self.canvas_row().count(RED))

        BROWSER.press("3")
        for shown, hidden in [(BLUE, RED), (RED, BLUE), (BLUE, RED)]:
            BROWSER.wait_for(lambda: shown in (row := self.canvas_row()) and hidden not in row, "the blink")

        BROWSER.press("4")
        self.assertFalse({RED, BLUE} & set(self.canvas_row()))
        self.assertEqual(BROWSER.errors(), [])

    def test_zoom_is_sharp(self):
        self.pair("first", flat(BLUE), png(40, 30, lambda x, y: (RED, YELLOW)[x % 2]))
        self.space.check()
        BROWSER.open(self.url)
        BROWSER.wait_for(lambda: RED in self.canvas_row(), "the pictures")
        BROWSER.press("-", "-")
        zoom = int(BROWSER.text("#zoom").rstrip("%")) // 100
        row = self.canvas_row()
        start = row.index(RED)
        self.assertGreater(zoom, 2)
        self.assertEqual(row[start:][: 40 * zoom], ([RED] * zoom + [YELLOW] * zoom) * 20)

    def test_approving_turns_the_next_check_green(self):
        BROWSER.open(self.url)
        BROWSER.click("#approve")
        self.wait_for_notice("Approved first")
        self.assertEqual(BROWSER.text("#case-name"), "second")
        BROWSER.open(self.url)
        self.assertEqual(BROWSER.text("#verdict"), "1 of 2 failed")
        self.assertEqual(self.space.check(), ["second"])

        BROWSER.open(self.url)
        BROWSER.click("#approve-all")
        self.assertIn("1 case?", BROWSER.answer_dialog(accept=True))
        self.wait_for_notice("Approved second")
        self.assertEqual(self.space.check(), [])

    def test_a_blank_picture_takes_consent(self):
        self.space.write("shots/first.png", png(40, 30, lambda x, y: RED))
        self.space.check()
        BROWSER.open(self.url)
        BROWSER.click("#approve-all")
        BROWSER.answer_dialog(accept=True)
        self.wait_for_notice("Refused first: the picture is blank")
        BROWSER.click("#approve")
        BROWSER.answer_dialog(accept=False)
        self.assertTrue(self.golden_is_untouched())
        BROWSER.click("#approve")
        BROWSER.answer_dialog(accept=True)
        self.wait_for_notice("Approved first")

    def test_a_picture_that_nobody_saw_is_not_approved(self):
        BROWSER.open(self.url)
        self.space.write("shots/first.png", flat((0, 0, 0, 255)))
        self.space.check()
        BROWSER.press("a")
        self.wait_for_notice("The check has run again")
        self.assertTrue(self.golden_is_untouched())

    def test_approving_a_plain_golden_writes_no_variants_picture(self):
        self.space.run("check", "shots", "--goldens", "goldens", "--out", "plain", "--platform", "a")
        self.space.write("shots/first.png", flat((0, 0, 0, 255)))
        self.space.run("check", "shots", "--goldens", "goldens", "--out", "keyed", "--variant", "b")
        self.space.run("merge", "plain", "keyed")
        BROWSER.open(self.url)
        self.assertEqual(BROWSER.texts("#columns div"), ["a", "b"])
        BROWSER.press("a")
        self.wait_for_notice("Approved first")
        self.assertFalse(self.golden_is_untouched())
        self.assertFalse((self.space.root / "goldens/_variants").exists())

    def request(self, method, path, body=None, **headers):
        connection = http.client.HTTPConnection(urlsplit(self.url).netloc)
        self.addCleanup(connection.close)
        connection.request(
            method, path, body, {name.replace("_", "-"): value for name, value in headers.items()}
        )
        return connection.getresponse().status

    def run_fingerprint(self):
        BROWSER.open(self.url)
        return BROWSER.evaluate("JSON.parse(data.textContent).review.run")

    def test_each_guard_refuses_on_its_own(self):
        page = urlsplit(self.url)
        good = {"Origin": f"http://{page.netloc}", "Karat_Run": self.run_fingerprint()}
        approve = functools.partial(self.request, "POST", page.path + "approve")
        self.assertEqual(self.request("POST", "/approve", "cases=0", **good), 403)
        self.assertEqual(approve("cases=0", **{**good, "Origin": "http://127.0.0.1:1"}), 403)
        self.assertEqual(
            approve("cases=0", **{**good, "Host": "example.test", "Origin": "http://example.test"}), 403
        )
        self.assertEqual(approve("cases=0", Origin=good["Origin"]), 403)
        self.assertEqual(self.request("GET", page.path + "approve?cases=0", **good), 404)
        for body in ("", "cases=", "cases=2", "cases=-1", "cases=0,", "cases=0x", "cases=99999999999", "%"):
            self.assertEqual(approve(body, **good), 400, body)
        for path in ("result.json", "report.html", "../goldens/first.png", "pictures/%2e%2e/result.json"):
            self.assertEqual(self.request("GET", page.path + path), 404, path)
        self.assertTrue(self.golden_is_untouched())
        self.assertEqual(approve("cases=0", **good), 200)
        self.assertFalse(self.golden_is_untouched())

    def test_another_page_cannot_approve_even_if_it_knows_the_address(self):
        class OtherSite(http.server.BaseHTTPRequestHandler):
            def do_GET(self):
                self.send_response(200)
                self.send_header("Content-Type", "text/html")
                self.end_headers()

            def log_message(self, *arguments):
                pass

        run = self.run_fingerprint()
        site = self.enterContext(http.server.ThreadingHTTPServer(("127.0.0.1", 0), OtherSite))
        threading.Thread(target=site.serve_forever, args=(0.02,)).start()
        self.addCleanup(site.shutdown)
        BROWSER.open(f"http://127.0.0.1:{site.server_port}/")
        BROWSER.evaluate(
            """Promise.allSettled(["cors", "no-cors"].map(mode => fetch(arguments[0] + "approve",
            { method: "POST", mode, headers: { "Karat-Run": arguments[1] },
              body: new URLSearchParams("cases=0") })))""",
            self.url,
            run,
        )
        BROWSER.evaluate(
            """new Promise(onload => document.body.append(
            Object.assign(document.createElement("iframe"),
                          { src: arguments[0], onload: () => onload() })))""",
            self.url,
        )
        self.assertIn("frame-ancestors", " ".join(BROWSER.errors()))
        self.assertTrue(self.golden_is_untouched())

    def test_bad_usage_names_its_cause(self):
        taken = urlsplit(self.url).netloc
        for arguments, cause in [
            (["--out", "shots"], "no result.json"),
            (["--listen", "127.0.0.1:70000"], "HOST:PORT"),
            (["--listen", taken], "in use"),
        ]:
            done = self.space.run("review", *arguments)
            self.assertEqual(done.returncode, 2)
            self.assertIn(cause, done.stderr)


if __name__ == "__main__":
    PROGRAM = os.path.abspath(sys.argv.pop(1))
    BROWSER = chromium.start_or_skip()
    unittest.main()
