"""The playground in headless Chromium."""

import base64
import json
import unittest

import browser as chromium
from servers import SCENE, Server, ServerTest
from waiting import wait_for


class Playground(ServerTest):
    def open(self, **variables: str) -> None:
        self.server = Server(self, **variables)
        BROWSER.errors()
        BROWSER.open(self.server.url)

    def assert_shows(self, name: str, *arguments: str) -> None:
        """The picture and the scan that `karat render` gives for this file."""
        expected = self.rendered(name, *arguments)
        wait_for(lambda: expected["digest"] in BROWSER.text("#summary"), f"the digest of {name}")
        source, width = BROWSER.evaluate("picture.decode().then(() => [picture.src, picture.naturalWidth])")
        self.assertEqual(base64.b64decode(source.split(",")[1]), (self.root / "out.png").read_bytes())
        self.assertEqual(width, expected["width"])
        scan = dict(zip(BROWSER.texts("#scan dt"), BROWSER.texts("#scan dd")))
        self.assertEqual(scan["litPx"], f"{expected['scan']['litPx']:,}")
        self.assertAlmostEqual(
            float(scan["spokeScore"].split()[0]), expected["scan"]["spokeScore"], delta=0.001
        )
        self.assertEqual(BROWSER.evaluate("bbox.width.baseVal.value"), expected["scan"]["bbox"]["width"])
        self.assertFalse(BROWSER.evaluate("problem.checkVisibility()"))

    def assert_shows_the_editors_scene(self) -> None:
        self.write("edited.json", BROWSER.evaluate("editor.value").encode())
        self.assert_shows("edited.json")

    def test_every_example_is_drawn_and_fits_a_phone(self) -> None:
        self.open()
        examples = BROWSER.texts("#examples button")
        self.assertGreater(len(examples), 1)
        for index in range(len(examples)):
            BROWSER.click(f"#examples button:nth-child({index + 1})")
            self.assert_shows_the_editors_scene()
        self.addCleanup(BROWSER.emulate, 1440, 900)
        BROWSER.emulate(390, 800)
        self.assertLessEqual(BROWSER.evaluate("document.documentElement.scrollWidth"), 390)
        self.assertEqual(BROWSER.errors(), [])

    def test_an_edit_redraws_and_a_mistake_is_shown_as_text(self) -> None:
        self.open()
        BROWSER.fill("#editor", json.dumps(SCENE))
        self.assert_shows("scene.json")

        BROWSER.fill("#editor", '{"width": 8,\n"<b>x</b>": 1}')
        wait_for(
            lambda: "<b>x</b>" in BROWSER.text("#problem") and "line 2" in BROWSER.text("#problem"),
            "the error",
        )
        self.assertEqual(BROWSER.texts("#problem *"), [])
        self.assertTrue(BROWSER.evaluate("result.classList.contains('stale')"))
        BROWSER.click("#problem")
        selected = BROWSER.evaluate("editor.value.slice(editor.selectionStart, editor.selectionEnd)")
        self.assertEqual(selected, '"<b>x</b>": 1}')

    def test_a_file_is_opened_fitted_and_saved(self) -> None:
        self.open()
        self.write("photo.jpeg", self.server.post(SCENE, "format=jpeg").body)
        BROWSER.fill("#file", str(self.root / "photo.jpeg"))
        BROWSER.fill("#size", "40x40")
        self.assert_shows("photo.jpeg", "--size", "40x40")
        BROWSER.download_into(self.root)
        BROWSER.click("[data-format=webp]")
        wait_for((self.root / "picture.webp").exists, "the download")
        self.succeed("compare", "out.png", "picture.webp")

    def test_it_asks_for_the_token(self) -> None:
        self.open(KARAT_TOKEN="sesame")
        wait_for(lambda: "token" in BROWSER.text("#problem"), "the refusal")
        self.assertEqual(BROWSER.text("#summary"), "")
        BROWSER.fill("#token", "sesame")
        self.assert_shows_the_editors_scene()


if __name__ == "__main__":
    BROWSER = chromium.start_or_skip()
    unittest.main()
