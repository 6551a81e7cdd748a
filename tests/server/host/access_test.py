"""Tokens, TLS and mutual TLS, on both faces."""

import http.client
import ssl
import subprocess
import unittest

from servers import ANY_PORT, SCENE, Server, ServerTest

TOKEN = "open-sesame-0123456789"


class Tokens(ServerTest):
    def test_beyond_loopback_it_refuses_to_start_and_names_both_ways_out(self) -> None:
        for ports in (
            ["--listen", "0.0.0.0:0"],
            ["--listen", "[::]:0"],
            ["--listen", ANY_PORT, "--http", "0.0.0.0:0"],
        ):
            for unset in ({}, {"KARAT_TOKEN": "", "KARAT_ALLOW_UNAUTHENTICATED": "0"}):
                self.assert_refused(
                    self.karat("serve", *ports, **unset), "KARAT_TOKEN", "--allow-unauthenticated"
                )

    def test_a_blank_token_is_no_way_round_that(self) -> None:
        self.write("blank", b"\r\n \n")
        self.assert_refused(self.karat("serve", "--listen", ANY_PORT, KARAT_TOKEN=" "), "KARAT_TOKEN")
        self.assert_refused(self.karat("serve", "--listen", ANY_PORT, "--token-file", "blank"), "no token")

    def test_both_faces_take_any_of_the_tokens_and_no_other(self) -> None:
        self.write("tokens", b"\xef\xbb\xbfthe-old-one\r\n\r\nthe-new-one\r\n")
        server = Server(self, "--token-file", "tokens", KARAT_TOKEN=TOKEN)
        for token in (TOKEN, "the-old-one", "the-new-one"):
            self.rendered("scene.json", "--server", server.grpc, KARAT_TOKEN=token)
            self.assertEqual(server.post(Authorization=f"bearer {token}").status, 200)
        self.succeed("info", "--server", server.grpc, KARAT_TOKEN_FILE="tokens")

        for token in ("", TOKEN[:-1], TOKEN + "0", TOKEN.upper()):
            done = self.karat(
                "render", "scene.json", "-o", "no.png", "--server", server.grpc, KARAT_TOKEN=token
            )
            self.assert_refused(done, "KARAT_TOKEN")
            reply = server.post(Authorization=f"Bearer {token}")
            self.assertEqual((reply.status, reply.headers["WWW-Authenticate"].split()[0]), (401, "Bearer"))
        self.assertEqual(server.post().status, 401)
        self.assertEqual(server.post(Authorization=TOKEN).status, 401)

    def test_only_health_and_the_empty_playground_need_no_token(self) -> None:
        server = Server(self, KARAT_TOKEN=TOKEN)
        statuses = [server.get(path).status for path in ("/", "/healthz", "/metrics", "/render", "/other")]
        self.assertEqual(statuses, [200, 200, 401, 401, 401])
        self.assertEqual(server.get("/metrics", Authorization=f"Bearer {TOKEN}").status, 200)
        self.succeed("health", server.grpc)

    def test_a_stranger_is_refused_before_the_body_is_sent(self) -> None:
        server = Server(self, KARAT_TOKEN=TOKEN)
        self.assertEqual(server.post(None, Content_Length=str(1 << 30)).status, 401)

    def test_tokens_never_reach_the_log_or_the_metrics(self) -> None:
        server = Server(self, KARAT_TOKEN=TOKEN)
        good = {"Authorization": f"Bearer {TOKEN}"}
        server.post(Authorization="Bearer nearly-the-token")
        server.post(SCENE, f"access_token={TOKEN}")
        server.post(SCENE, f"{TOKEN}=1", X_Request_Id=TOKEN, **good)
        server.post({"background": TOKEN, "width": 1, "height": 1}, **good)
        server.get(f"/{TOKEN}", **good)
        self.karat("info", "--server", server.grpc, KARAT_TOKEN="nearly-the-token")
        self.succeed("info", "--server", server.grpc, KARAT_TOKEN=TOKEN)
        said = str(server.metrics()) + server.log_text()
        self.assertEqual(sum(line["message"] == "request" for line in server.log()), 7)
        self.assertNotIn("sesame", said)
        self.assertNotIn("nearly", said)

    def test_without_a_token_other_sites_pages_cannot_use_it(self) -> None:
        server = Server(self)
        self.assertEqual(server.post(Sec_Fetch_Site="same-origin", Host="localhost:8080").status, 200)
        self.assertEqual(server.post(Sec_Fetch_Site="cross-site").status, 403)
        self.assertEqual(server.post(Host="rebound.test").status, 403)
        self.assertEqual(Server(self, "--allow-unauthenticated").post(Host="karat.test").status, 200)


class Tls(ServerTest):
    OWN = ("--tls-cert", "server.pem", "--tls-key", "server.key")

    def setUp(self) -> None:
        super().setUp()
        self.certify("authority")
        self.certify("rival")
        self.certify("server", "authority", "subjectAltName=IP:127.0.0.1")
        self.certify("client", "authority", "extendedKeyUsage=clientAuth")
        self.certify("stranger", "rival", "extendedKeyUsage=clientAuth")

    def certify(self, name: str, signer: str = "", extension: str = "keyUsage=keyCertSign") -> None:
        command = f"""openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 2
                      -subj /CN={name} -keyout {name}.key -out {name}.pem -addext {extension}"""
        if signer:
            command += f" -CA {signer}.pem -CAkey {signer}.key -addext basicConstraints=CA:FALSE"
        subprocess.run(command.split(), cwd=self.root, check=True, capture_output=True)

    def context(self, identity: str = "") -> ssl.SSLContext:
        context = ssl.create_default_context(cafile=self.root / "authority.pem")
        if identity:
            context.load_cert_chain(self.root / f"{identity}.pem", self.root / f"{identity}.key")
        return context

    def test_both_faces_speak_only_tls_and_the_health_port_stays_plain(self) -> None:
        server = Server(self, *self.OWN, KARAT_TOKEN=TOKEN)
        variables = {"KARAT_SERVER": server.grpc, "KARAT_TOKEN": TOKEN}
        digest = self.rendered("scene.json", "--tls-ca", "authority.pem", **variables)["digest"]
        reply = server.post(tls=self.context(), Authorization=f"Bearer {TOKEN}")
        self.assertEqual(reply.headers["ETag"], f'"{digest}"')
        self.assertTrue(server.url.startswith("https://"))
        self.succeed("health", server.health)

        self.assertEqual(server.post(tls=self.context()).status, 401)
        self.assert_refused(self.karat("info", "--tls-ca", "authority.pem", "--server", server.grpc), "token")
        self.assert_refused(self.karat("info", **variables), "--tls")
        self.assert_refused(self.karat("info", "--tls-ca", "rival.pem", **variables), "certificate")
        self.assert_refused(self.karat("info", "--tls", **variables), "certificate")
        with self.assertRaises((http.client.HTTPException, ConnectionError)):
            server.get("/healthz")

    def test_mutual_tls_admits_only_its_authoritys_clients(self) -> None:
        server = Server(self, *self.OWN, "--tls-client-ca", "authority.pem")

        def ask(identity: str) -> subprocess.CompletedProcess[str]:
            files = {"KARAT_TLS_CLIENT_CERT": f"{identity}.pem", "KARAT_TLS_CLIENT_KEY": f"{identity}.key"}
            return self.karat(
                "info", "--server", server.grpc, KARAT_TLS_CA="authority.pem", **(files if identity else {})
            )

        self.assertEqual(ask("client").returncode, 0)
        self.assertEqual(server.post(tls=self.context("client")).status, 200)
        for identity in ("", "stranger"):
            self.assert_refused(ask(identity), "client certificate")
            self.assertEqual(server.post(tls=self.context(identity)).status, 403)
        self.assertEqual(server.metrics()['karat_frames_total{lane="CPU"}'], 1)

    def test_a_wrong_file_is_named(self) -> None:
        for files, cause in [
            (["--tls-cert", "server.pem"], "together"),
            (
                ["--tls-cert", "server.pem", "--tls-key", "client.key"],
                "client.key: is not the key of server.pem",
            ),
            (["--tls-cert", "scene.json", "--tls-key", "server.key"], "scene.json: holds no certificate"),
            (["--tls-cert", "absent.pem", "--tls-key", "server.key"], "absent.pem"),
            (["--tls-client-ca", "authority.pem"], "--tls-cert"),
        ]:
            self.assert_refused(self.karat("serve", "--listen", ANY_PORT, *files), cause)


if __name__ == "__main__":
    unittest.main()
