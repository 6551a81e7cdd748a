"""What an operator sees: settings, health, draining, metrics and the log."""

import json
import os
import signal
import unittest

from servers import ANY_PORT, SCENE, SLOW_SCENE, Reply, Server, ServerTest
from waiting import wait_for

WITHOUT_VULKAN = {"KARAT_LANE": "auto", "VK_ICD_FILENAMES": "/dev/null", "VK_DRIVER_FILES": "/dev/null"}


class Settings(ServerTest):
    def test_a_flag_wins_over_its_variable(self) -> None:
        server = Server(self, "--queue", "7", KARAT_QUEUE="nine", KARAT_MEMORY="300", KARAT_DEADLINE="1.5")
        limits = json.loads(self.succeed("info", "--json", "--server", server.grpc))["limits"]
        self.assertEqual(
            (limits["queue"], int(limits["memoryBytes"]), limits["deadlineMs"]), (7, 300 << 20, 1500)
        )

    def test_a_bad_setting_is_named(self) -> None:
        taken = Server(self).health
        for name, value, cause in [
            ("KARAT_GRACE", "-1", "KARAT_GRACE"),
            ("KARAT_HTTP", "8080", "KARAT_HTTP"),
            ("KARAT_LOG_LEVEL", "loud", "KARAT_LOG_LEVEL"),
            ("KARAT_REQUIRE_GPU", "perhaps", "KARAT_REQUIRE_GPU"),
            ("KARAT_REQUIRE_GPU", "TRUE", "--lane cpu"),
            ("KARAT_MEMORY", "10", "128 MiB"),
            *((port, taken, "in use") for port in ("KARAT_HTTP", "KARAT_HEALTH", "KARAT_METRICS")),
        ]:
            self.assert_refused(
                self.karat("serve", "--lane", "cpu", "--listen", ANY_PORT, **{name: value}), cause
            )


class Health(ServerTest):
    def assert_health(self, server: Server, word: str) -> None:
        ready = word == "SERVING"
        for port in (server.grpc, server.health):
            done = self.karat("health", KARAT_HEALTH=port)
            self.assertEqual((done.stdout.strip(), done.returncode), (word, 0 if ready else 1))
        self.assertEqual(server.get("/healthz").status, 200 if ready else 503)
        self.assertEqual(server.metrics()["karat_ready"], ready)

    def test_the_open_ports_offer_nothing_else(self) -> None:
        server = Server(self)
        self.assert_health(server, "SERVING")
        self.assert_refused(self.karat("info", "--server", server.health), "does not know this call")
        self.assertEqual({server.get(path, server.metrics_url).status for path in ("/", "/render")}, {404})

    def test_a_server_that_needs_a_gpu_is_not_ready_without_one(self) -> None:
        server = Server(self, "--require-gpu", **WITHOUT_VULKAN)
        self.assert_health(server, "NOT_SERVING")
        self.assertIn("GPU is required", server.log_text())
        self.assert_refused(self.karat("info", "--server", server.grpc), "not ready")

    def test_during_the_delay_it_is_not_ready_but_still_serves(self) -> None:
        server = Server(self, "--drain-delay", "600")
        server.process.terminate()
        wait_for(lambda: "draining" in server.log_text(), "the drain")
        self.assert_health(server, "NOT_SERVING")
        self.assertEqual(server.post().status, 200)
        server.process.terminate()
        self.assertEqual(server.process.wait(90), -signal.SIGTERM)

    def test_a_request_under_way_is_finished_and_no_new_one_is_taken(self) -> None:
        server = Server(self, "--grace", "600")
        body = json.dumps(SCENE).encode()
        begun = server.send(body[:9], Content_Length=str(len(body)))
        wait_for(lambda: server.metrics()["karat_memory_held_bytes"], "the request to be admitted")
        server.process.terminate()

        def refuses() -> bool:
            try:
                return not server.get("/healthz")
            except ConnectionError:
                return True

        wait_for(refuses, "the port to close")
        self.assertEqual(self.karat("health", server.health).stdout, "NOT_SERVING\n")
        begun.send(body[9:])
        reply = Reply.of(begun)
        self.assertEqual((reply.status, reply.headers["Connection"]), (200, "close"))
        self.assertEqual(server.process.wait(90), 0)

    def test_work_that_outlasts_the_grace_is_stopped(self) -> None:
        server = Server(self, "--grace", "0.05", "--threads", "1", "--deadline", "600")
        server.send(SLOW_SCENE)
        server.wait_until_running(1)
        server.stop()
        self.assertEqual(
            [line.get("status", line["message"]) for line in server.log()[1:]], ["draining", "499", "stopped"]
        )


class Records(ServerTest):
    def test_every_kind_of_request_is_counted_and_logged(self) -> None:
        server = Server(self)
        for command in (
            "render scene.json -o out.png",
            "render scene.json -o out.gif --frames 3 --lane cpu",
            "pick scene.json 20,10",
            "scan out.png",
            "compare out.png out.png",
            "convert scene.json -o scene.pb",
            "bench scene.json --runs 2",
            "info",
        ):
            self.succeed(*command.split(), "--server", server.grpc)
        server.post()
        server.post(b"{")
        calls = "RenderBatch RenderBatch.request RenderFrames Pick Scan Compare Convert Bench Info"
        expected = {(name, "OK") for name in calls.split()}
        expected |= {("POST /render", "200"), ("POST /render", "400")}

        requests = [line for line in server.log() if line["message"] == "request"]
        self.assertCountEqual([(line["method"], line["status"]) for line in requests], expected)
        self.assertEqual(len({line["id"] for line in requests}), len(expected))
        metrics = server.metrics()
        for method, status in expected:
            self.assertEqual(metrics[f'karat_requests_total{{method="{method}",status="{status}"}}'], 1)
            self.assertEqual(metrics[f'karat_request_seconds_count{{method="{method}"}}'], 1)
        for stage in ("queue", "parse", "lower", "draw", "scan", "compare", "encode"):
            self.assertGreater(metrics[f'karat_stage_seconds_sum{{stage="{stage}"}}'], 0)

    def test_frames_are_counted_by_lane_and_fallbacks_by_reason(self) -> None:
        server = Server(self, "--threads", "1", **WITHOUT_VULKAN)
        self.succeed(
            "render", "scene.json", "-o", "out.gif", "--frames", "5", "--lane", "cpu", "--server", server.grpc
        )
        reason = server.post(SCENE, "format=json&scale=16").json()["laneReason"]
        metrics = server.metrics()
        self.assertEqual([metrics[f'karat_frames_total{{lane="{lane}"}}'] for lane in ("CPU", "GPU")], [6, 0])
        self.assertEqual(metrics[f'karat_fallbacks_total{{reason="{reason}"}}'], 1)

    def test_a_callers_id_is_kept_and_its_text_stays_on_one_line(self) -> None:
        server = Server(self, "--log-level", "WARNING")
        server.post(X_Request_Id="succeeds")
        kept = server.post(SCENE, "%22%0a%1b%ff" * 1000, X_Request_Id="job-7")
        replaced = server.post(b"", X_Request_Id='a "b"')
        self.assertEqual(kept.headers["X-Request-Id"], "job-7")
        self.assertEqual([line["id"] for line in server.log()], ["job-7", replaced.headers["X-Request-Id"]])
        self.assertNotIn('"', replaced.headers["X-Request-Id"])

    def test_a_log_that_nobody_reads_stalls_no_request(self) -> None:
        reading, writing = os.pipe()
        self.addCleanup(os.close, reading)
        server = Server(self, stderr=writing)
        os.close(writing)
        wait_for(
            lambda: server.post(SCENE, "x" * 500) and server.metrics()["karat_dropped_log_lines_total"],
            "a drop",
        )
        self.assertEqual(server.post().status, 200)
        server.stop()


if __name__ == "__main__":
    unittest.main()
