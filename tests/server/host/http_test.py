"""POST /render: what goes in, what comes out, and the limits that it shares with gRPC."""

import base64
import gzip
import json
import unittest

from servers import SCENE, SLOW_SCENE, Reply, Server, ServerTest, scene_of
from waiting import wait_for

DRAWING = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 4"><circle cx="3" cy="2" r="2"/>%s</svg>'


class Pictures(ServerTest):
    def setUp(self) -> None:
        super().setUp()
        self.server = Server(self)

    def assert_drawn_as(self, reply: Reply, name: str, *arguments: str) -> None:
        self.assertEqual(reply.status, 200, reply.body)
        self.assertEqual(reply.headers["ETag"], f'"{self.rendered(name, *arguments)["digest"]}"')
        self.assertEqual(reply.body, (self.root / "out.png").read_bytes())

    def test_a_scene_gives_the_commands_picture_however_it_is_sent(self) -> None:
        self.succeed("convert", "scene.json", "-o", "scene.pb")
        text = json.dumps(SCENE, indent=1).encode()
        for reply in (
            self.server.post(text, Content_Type="application/x-www-form-urlencoded"),
            self.server.post(b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n")),
            self.server.post(iter([text[:9], text[9:]])),
            self.server.post(gzip.compress(text), Content_Encoding="GZIP"),
            self.server.post((self.root / "scene.pb").read_bytes(), Content_Type="Application/X-Protobuf"),
        ):
            self.assert_drawn_as(reply, "scene.json")
        reply = self.server.post(SCENE, "size=40x40&scale=2")
        self.assert_drawn_as(reply, "scene.json", "--size", "40x40", "--scale", "2")
        self.assertEqual(reply.headers["Karat-Size"], "80x40")

    def test_each_format_holds_the_picture_and_can_be_sent_back_for_a_thumbnail(self) -> None:
        self.rendered("scene.json")
        (self.root / "out.png").rename(self.root / "exact.png")
        for kind, tolerance in (
            ("png", []),
            ("webp", []),
            ("jpeg", ["--metric", "yiq", "--threshold", "0.1"]),
        ):
            reply = self.server.post(SCENE, f"format={kind.upper()}")
            self.assertEqual(reply.headers["Content-Type"], f"image/{kind}")
            self.write(f"got.{kind}", reply.body)
            self.succeed("compare", "exact.png", f"got.{kind}", *tolerance)
            self.assert_drawn_as(self.server.post(reply.body, "size=16x16"), f"got.{kind}", "--size", "16x16")

    def test_a_lower_quality_is_smaller(self) -> None:
        for kind in ("jpeg", "webp"):
            low, high = (
                self.server.post(SCENE, f"scale=3.3&format={kind}&quality={q}").body for q in (5, 100)
            )
            self.assertLess(len(low), len(high))

    def test_accept_chooses_unless_the_query_does(self) -> None:
        for accepted, query, kind in [
            ("application/json, */*", "", "png"),
            ("image/avif, IMAGE/WEBP, */*;q=0.8", "", "webp"),
            ("image/png; q=0.2, image/jpeg", "", "jpeg"),
            ("image/webp;q=0, */*", "", "png"),
            ("image/webp", "format=jpg", "jpeg"),
        ]:
            self.assertEqual(
                self.server.post(SCENE, query, Accept=accepted).headers["Content-Type"], f"image/{kind}"
            )

    def test_a_known_tag_saves_the_picture_and_no_other_does(self) -> None:
        for query in ("format=png", "format=jpeg"):
            first = self.server.post(SCENE, query)
            tag = first.headers["ETag"]
            for known in (tag, f"W/{tag}", f'"other", {tag}'):
                reply = self.server.post(SCENE, query, If_None_Match=known)
                self.assertEqual((reply.status, reply.body, reply.headers["ETag"]), (304, b"", tag))
            for other in ('"other"', tag[:-1], tag[1:], '"'):
                self.assertEqual(self.server.post(SCENE, query, If_None_Match=other).body, first.body)

    def test_the_scan_comes_as_a_header_or_with_the_picture_in_json(self) -> None:
        expected = self.rendered("scene.json")
        self.assertEqual(json.loads(self.server.post(SCENE, "scan").headers["Karat-Scan"]), expected["scan"])
        whole = self.server.post(SCENE, "format=json").json()
        self.assertEqual(whole["scan"], expected["scan"])
        self.assertEqual(base64.b64decode(whole["png"]), (self.root / "out.png").read_bytes())

    def test_svg_is_told_by_type_name_or_content(self) -> None:
        plain = DRAWING % b""
        self.write("drawing.svg", plain)
        for reply in (
            self.server.post(plain, "size=64x64"),
            self.server.post(plain, "size=64x64&name=A.SVG"),
            self.server.post(gzip.compress(plain), "size=64x64", Content_Type="image/svg+xml; charset=utf-8"),
        ):
            self.assert_drawn_as(reply, "drawing.svg", "--size", "64x64")

        lacking = DRAWING % b'<foreignObject width="4" height="4"><p>text</p></foreignObject>'
        self.assertIn("foreignObject", self.server.post(lacking).json()["error"])
        self.assertEqual(self.server.post(lacking, "skipUnsupported").headers["Karat-Warnings"], "1")

    def test_cell_files_are_told_by_name_or_content_and_take_their_options(self) -> None:
        frames = [gzip.compress(bytes([colour, 0]) + b"A") for colour in (1, 2)]
        lengths = "".join(f"{len(frame)}," for frame in frames)
        head = f"width=1,height=1,texture=256,frame_count=2\n{lengths}\n".encode()
        for name, content, query, flags in [
            ("a.pix", b"width=2,height=1,texture=255\n1,2,0,3 65,4,1,5\n", "unit=24", "--unit 24"),
            ("a.ssf", head + b"".join(frames), "frameRate=1&time=1", "--frame-rate 1 --time 1"),
            ("a.ans", b"\x1b[31mred\x1b[0m", "columns=9&rows=2", "--columns 9 --rows 2"),
        ]:
            self.write(name, content)
            for told in (query, f"{query}&name={name}"):
                self.assert_drawn_as(self.server.post(content, told), name, *flags.split())
        self.write("plain.txt", b"no escapes")
        self.assert_drawn_as(self.server.post(b"no escapes", Content_Type="text/x-ansi"), "plain.txt")

    def test_a_refusal_names_its_cause(self) -> None:
        post = self.server.post
        for reply, status, cause in [
            (post(b""), 400, "empty"),
            (post(b"GIF89a"), 400, "JPEG or WebP"),
            (post(b'{"width": 1,\n "height": x}'), 400, "line 2"),
            (post(scene_of(8, 8, centers=[1, 1], radius=[-1], color=["red"])), 400, "quads.radius[0]"),
            (post(post().body[:60]), 400, "body"),
            (post(b"text", Content_Type="image/png"), 400, "PNG"),
            (post({**SCENE, "assets": {"a": {"file": "scene.json"}}}), 400, "file"),
            (post(SCENE, "size=large"), 400, "size: "),
            (post(SCENE, "scale=0"), 400, "scale"),
            (post(SCENE, "time=nan"), 400, "time: "),
            (post(SCENE, "quality=50"), 400, "quality: "),
            (post(SCENE, "format=bmp"), 400, "format: "),
            (post(SCENE, "%ff%0a%3Cb%3E=1"), 400, "unknown parameter"),
            (post(b"\x1f\x8b damaged", Content_Encoding="gzip"), 400, "request"),
            (post(SCENE, "scale=1000"), 413, "16384"),
            (post(SCENE, Content_Encoding="br"), 415, "gzip"),
            (post(SCENE, Content_Type="multipart/form-data; boundary=x"), 415, "--data-binary"),
            (post(SCENE, "lane=gpu"), 422, "--lane cpu"),
            (self.server.get("/render"), 405, "POST"),
            (self.server.get("/scene.json"), 404, "/render"),
        ]:
            with self.subTest(cause):
                self.assertEqual(reply.status, status, reply.body)
                self.assertIn(cause, reply.json()["error"])
                self.assertEqual(reply.json()["requestId"], reply.headers["X-Request-Id"])


class Limits(ServerTest):
    def test_what_can_never_fit_is_refused_and_holds_nothing_afterwards(self) -> None:
        server = Server(self, "--memory", "128")
        blanks = b" " * (1 << 20)
        for reply in (
            server.post(None, Content_Length=str(1 << 40)),
            server.post(blanks * 17),
            server.post(iter([blanks] * 17)),
            server.post(gzip.compress(blanks * 17), Content_Encoding="gzip"),
            server.post(SCENE, "size=16000x16000"),
        ):
            self.assertEqual(reply.status, 413, reply.body)
            self.assertNotIn("Retry-After", reply.headers)
        self.assertEqual(server.post().status, 200)
        wait_for(lambda: server.metrics()["karat_memory_held_bytes"] == 0, "memory to be given back")

    def test_the_faces_share_a_queue_and_hanging_up_stops_the_work(self) -> None:
        server = Server(self, "--queue", "1", "--threads", "1", "--deadline", "600")
        slow = server.send(SLOW_SCENE)
        server.wait_until_running(1)
        busy = server.post()
        self.assertEqual(busy.status, 503)
        self.assertGreaterEqual(int(busy.headers["Retry-After"]), 1)

        # The first resends by itself, and the second through gRPC's retry policy.
        clients = []
        for method, command in (("RenderBatch.request", "render scene.json -o out.png"), ("Info", "info")):
            clients.append(self.start(*command.split(), "--server", server.grpc))
            refusals = f'karat_requests_total{{method="{method}",status="RESOURCE_EXHAUSTED"}}'
            wait_for(lambda: refusals in server.metrics(), f"{method} to be refused")
        slow.close()
        self.assertEqual([client.wait(90) for client in clients], [0, 0])
        self.assertIn("499", [line.get("status") for line in server.log()])

    def test_the_default_deadline_stops_the_work(self) -> None:
        server = Server(self, "--deadline", "0.1", "--threads", "1")
        self.assertEqual(server.post(SLOW_SCENE).status, 504)
        self.assertEqual(server.metrics()["karat_running_requests"], 0)

    def test_idle_connections_never_crowd_out_new_ones(self) -> None:
        server = Server(self, "--memory", "128")
        replies = [Reply.of(server.send()) for _ in range(200)]
        self.assertEqual({reply.status for reply in replies}, {200})
        self.assertEqual(sum(reply.headers["Connection"] != "close" for reply in replies), 64)

    def test_a_connection_is_kept_until_it_is_old(self) -> None:
        for age, expected in (("0", None), ("0.001", "close")):
            connection = Server(self, "--max-connection-age", age).send(SCENE, "scale=32")
            self.assertEqual(Reply.of(connection).headers["Connection"], expected)


if __name__ == "__main__":
    unittest.main()
