"""Headless Chromium, driven through chromedriver's WebDriver protocol with only the standard library."""

import atexit
import base64
import http.client
import json
import os
import re
import subprocess
import sys

from waiting import wait_for

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
KEYS = {"Down": "\ue015", "Right": "\ue014", "Enter": "\ue007"}


def start_or_skip() -> "Browser":
    """A browser for the rest of this script. Without one it exits with the code for a skipped test."""
    # Ubuntu's package is only a stub where there are no snaps, as in a container.
    if subprocess.run("chromedriver --version", shell=True, check=False, stdout=sys.stderr).returncode != 0:
        sys.exit(77)
    browser = Browser()
    atexit.register(browser.close)
    return browser


class Browser:
    def __init__(self):
        self._driver = subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True)
        started = (re.search(r"successfully on port (\d+)", line) for line in self._driver.stdout)
        self._port = int(next(filter(None, started))[1])
        flags = [
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-sync",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-dev-shm-usage",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            # It opens only the tests' own pages, and cannot make its sandbox as root, in a chroot or in most
            # containers.
            "--no-sandbox",
        ]
        wishes = {"goog:chromeOptions": {"args": flags}, "goog:loggingPrefs": {"browser": "SEVERE"}}
        self._session = ""
        try:
            self._session = "/" + self._call("", {"capabilities": {"alwaysMatch": wishes}})["sessionId"]
            self.emulate(1440, 900)
        except BaseException:
            self._driver.terminate()
            raise

    def close(self):
        try:
            self._call("", method="DELETE")
        finally:
            self._driver.terminate()
            self._driver.communicate()

    def _call(self, path, body=None, method=None):
        connection = http.client.HTTPConnection("127.0.0.1", self._port, timeout=120)
        try:
            connection.request(
                method or ("GET" if body is None else "POST"),
                f"/session{self._session}{path}",
                None if body is None else json.dumps(body),
            )
            response = connection.getresponse()
            value = json.load(response)["value"]
        finally:
            connection.close()
        if response.status != 200:
            raise RuntimeError(value["message"])
        return value

    def _act(self, kind, actions):
        self._call("/actions", {"actions": [{"type": kind, "id": kind, "actions": actions}]})
        self.settle()

    def emulate(self, width, height, scale=1, scheme="dark"):
        commands = {
            "setDeviceMetricsOverride": {
                "width": width,
                "height": height,
                "deviceScaleFactor": scale,
                "mobile": False,
            },
            "setEmulatedMedia": {"features": [{"name": "prefers-color-scheme", "value": scheme}]},
        }
        for command, params in commands.items():
            self._call("/goog/cdp/execute", {"cmd": f"Emulation.{command}", "params": params})

    def open(self, url):
        self._call("/url", {"url": "about:blank"})
        self._call("/url", {"url": url})
        self.settle()

    def evaluate(self, expression, *arguments):
        """The value of a JavaScript expression, once it has resolved."""
        return self._call("/execute/sync", {"script": f"return {expression}", "args": arguments})

    def settle(self):
        self.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    wait_for = staticmethod(wait_for)

    def texts(self, selector):
        return self.evaluate(
            "[...document.querySelectorAll(arguments[0])].map(node => node.textContent)", selector
        )

    def text(self, selector):
        return "".join(self.texts(selector))

    def _element(self, selector: str) -> str:
        return "/element/" + self._call("/element", {"using": "css selector", "value": selector})[ELEMENT]

    def click(self, selector):
        self._call(f"{self._element(selector)}/click", {})

    def fill(self, selector: str, text: str) -> None:
        """Types in place of what a field holds. A file field takes a path."""
        self._call(f"{self._element(selector)}/clear", {})
        self._call(f"{self._element(selector)}/value", {"text": text})

    def download_into(self, folder: os.PathLike[str]) -> None:
        params = {"behavior": "allow", "downloadPath": os.fspath(folder)}
        self._call("/goog/cdp/execute", {"cmd": "Page.setDownloadBehavior", "params": params})

    def answer_dialog(self, accept):
        text = self._call("/alert/text")
        self._call("/alert/accept" if accept else "/alert/dismiss", {})
        return text

    def press(self, *keys):
        self._act(
            "key",
            [{"type": kind, "value": KEYS.get(key, key)} for key in keys for kind in ("keyDown", "keyUp")],
        )

    def point(self, x, y):
        self._act("pointer", [{"type": "pointerMove", "x": round(x), "y": round(y), "duration": 0}])

    def drag(self, start, end):
        start, end = (
            {"type": "pointerMove", "x": round(x), "y": round(y), "duration": 0} for x, y in (start, end)
        )
        self._act(
            "pointer", [start, {"type": "pointerDown", "button": 0}, end, {"type": "pointerUp", "button": 0}]
        )

    def screenshot(self):
        return base64.b64decode(self._call("/screenshot"))

    def errors(self):
        """What the console has shown since the last call."""
        return [entry["message"] for entry in self._call("/se/log", {"type": "browser"})]
