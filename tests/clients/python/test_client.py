"""The client, against real servers."""

import io
import socket
import subprocess
import sys
import time
from pathlib import Path

import karat
import numpy as np
import pytest
from PIL import Image

GOLDENS = Path(__file__).parents[3] / "goldens"


def square(x=20):
    return karat.Scene(64, 32, background="black").quads(
        shape="SQUARE", centers=[x, 10], radius=4, aa=0, color="red"
    )


def test_a_frame_is_an_array(karat_client):
    frame = karat_client.render(square())
    expected = np.zeros((32, 64, 4), np.uint8)
    expected[..., 3] = expected[6:14, 16:24, 0] = 255
    assert np.array_equal(frame, expected)
    assert np.array(frame).flags.writeable
    assert frame.to_pil().getpixel((20, 10)) == (255, 0, 0, 255)
    assert (frame.lane, frame.scan.lit_px, frame.scan.bbox.x) == ("CPU", 64, 16)


def test_views_formats_and_frames_over_grpcs_default_limit(karat_client):
    assert karat_client.render(square(), size=(2048, 2048)).array.shape == (1024, 2048, 4)
    assert karat_client.render(square(), format="RGBA16").array[10, 20].tolist() == [65535, 0, 0, 65535]
    assert karat_client.render(square(), format="RGBA16F").array[10, 20].tolist() == [1, 0, 0, 1]


def test_files_give_their_goldens(karat_client):
    golden = GOLDENS / "pictures/demo.png"
    assert karat_client.compare(golden, karat_client.render(GOLDENS / "scenes/demo.json"))
    assert karat_client.compare(golden, karat_client.render_png(golden))
    assert not karat_client.compare(
        golden, karat_client.render(karat_client.convert(golden).text(text="new", x=20, y=20, fill="red"))
    )


def test_many_frames_come_in_order(karat_client):
    places = range(10, 40)
    assert [frame.scan.centroid.x for frame in karat_client.render_many(map(square, places))] == list(places)


def wave():
    return karat.Scene(64, 64, background="black").shockwave(at=[32, 32], color="red")


def test_a_range_of_frames_is_joined_from_its_pieces(karat_client):
    view = {"size": (512, 512), "format": "RGBA16"}
    frames = list(karat_client.frames(wave(), 3, first=1, fps=8, **view))
    assert len({frame.digest for frame in frames}) == 3
    for number, frame in enumerate(frames, 1):
        assert np.array_equal(frame, karat_client.render(wave(), time=number / 8, **view))
    assert next(karat_client.frames(wave(), 1_000_000)).array.shape == (64, 64, 4)
    with pytest.raises(karat.KaratError, match="count"):
        list(karat_client.frames(wave(), 0))


@pytest.mark.parametrize("kind", ["GIF", "WEBP"])
def test_an_animation_is_one_file(karat_client, kind):
    image = Image.open(io.BytesIO(karat_client.render_animation(wave(), 3, kind, first=1, fps=10)))
    assert (image.format, image.n_frames) == (kind, 3)
    image.seek(2)
    assert karat_client.compare(image.convert("RGBA"), karat_client.render(wave(), time=0.3))


def test_a_drawing_is_drawn_picked_and_timed(karat_client, tmp_path):
    drawing = tmp_path / "drawing.SVG"
    drawing.write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="64" height="32"><rect width="64" height="32"/>'
        '<rect x="16" y="6" width="8" height="8" fill="red"/></svg>'
    )
    digest = karat_client.render(square()).digest
    assert karat_client.render(drawing).digest == karat_client.bench(drawing, runs=1).digest == digest
    on_square, beside = karat_client.pick(drawing, [(40, 20), (0, 0)], scale=2)
    assert on_square.path != beside.path

    foreign = '<foreignObject width="9" height="9"><p>words</p></foreignObject></svg>'
    drawing.write_text(drawing.read_text().replace("</svg>", foreign))
    with pytest.raises(karat.KaratError, match="foreignObject"):
        karat_client.render(drawing)
    with pytest.warns(UserWarning, match="foreignObject"):
        karat_client.render_png(drawing, import_options={"skip_unsupported": True})


def test_deep_pictures_keep_their_depth(karat_client):
    deep = karat_client.render(wave(), time=0.2, format="RGBA16")
    assert karat_client.compare(karat_client.render_png(wave(), time=0.2, format="RGBA16"), deep)
    assert karat_client.compare(deep, deep.array[..., :3].astype(">u2"))
    assert not karat_client.compare(deep, deep.array ^ np.array([1, 0, 0, 0], np.uint16))
    halves = karat_client.render(wave(), time=0.2, format="RGBA16F")
    assert karat_client.compare(karat_client.render_exr(wave(), time=0.2), halves)


def test_scan_compare_and_pick(karat_client):
    grey = np.zeros((4, 6), np.uint8)
    grey[1, 2] = 200
    assert karat_client.scan(grey).centroid.x == 2.5
    assert karat_client.compare(grey, Image.fromarray(grey))
    assert karat_client.compare(grey, np.dstack([grey] * 3))
    assert karat_client.compare(grey, grey // 2).report.differing_pixels == 1
    assert karat_client.compare(grey, grey // 2, ignore=[(2, 1, 1, 1)])
    assert [hit.found for hit in karat_client.pick(square(), [(20, 10), (0, 0)])] == [True, False]
    with pytest.raises(ValueError, match="uint8"):
        karat_client.scan(grey / 255)


@pytest.mark.parametrize("size", [256, "256x256"])
def test_a_size_that_is_no_pair_is_named(karat_client, size):
    with pytest.raises(ValueError, match=r"size: expected \(width, height\)"):
        karat_client.render(square(), size=size)


def test_the_servers_refusal_names_the_field(karat_client):
    with pytest.raises(karat.KaratError, match=r"quads\.radius") as refusal:
        karat_client.render(karat.Scene(8, 8).quads(centers=[1, 1], radius=np.nan, color="red"))
    assert refusal.value.code == "INVALID_ARGUMENT"


def test_a_named_server_takes_the_token_from_the_environment(monkeypatch, tmp_path):
    with karat.LocalServer() as server:
        monkeypatch.setenv("KARAT_SERVER", server.target)
        monkeypatch.delenv("KARAT_TOKEN", raising=False)
        with karat.Client() as client, pytest.raises(karat.KaratError) as refusal:
            client.info()
        assert refusal.value.code == "UNAUTHENTICATED"
        (tmp_path / "token").write_text(f"\ufeff{server.token}\r\n", "utf-8")
        monkeypatch.setenv("KARAT_TOKEN_FILE", str(tmp_path / "token"))
        with karat.Client() as client:
            assert client.info().version == karat.__version__


def test_calls_go_round_a_farm_and_outlast_a_server(tmp_path):
    (tmp_path / "token").write_text("secret")
    shared = f"--token-file={tmp_path / 'token'}"
    with (
        karat.LocalServer(shared, "--threads=1") as one,
        karat.LocalServer(shared, "--threads=2") as other,
        karat.Client(f"ipv4:{one.target},{other.target}", token="secret") as client,
    ):
        seen, deadline = set(), time.monotonic() + 30
        while len(seen) < 2 and time.monotonic() < deadline:
            seen.add(client.info().threads)
        assert seen == {1, 2}
        places = range(10, 50)
        frames = client.render_many(map(square, places))
        first = next(frames)
        one.close()
        assert [frame.scan.centroid.x for frame in [first, *frames]] == list(places)


def test_mutual_tls(tmp_path):
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    extras = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", cert]
    subprocess.run([*request.split(), *extras], check=True, capture_output=True)
    with (
        karat.LocalServer(f"--tls-cert={cert}", f"--tls-key={key}", f"--tls-client-ca={cert}") as server,
        karat.Client(
            server.target, token=server.token, tls_ca=cert, tls_client_cert=cert, tls_client_key=key
        ) as client,
    ):
        assert client.render(square()).scan.lit_px == 64


def test_a_server_that_cannot_start_says_why(monkeypatch):
    with pytest.raises(karat.KaratError, match="--no-such-flag"):
        karat.LocalServer("--no-such-flag")
    monkeypatch.setenv("KARAT_PROGRAM", "/no/such/karat")
    with pytest.raises(karat.KaratError, match="KARAT_SERVER"):
        karat.Client()


def test_a_local_server_does_not_outlive_a_killed_parent():
    script = "import karat, os; s = karat.LocalServer(); print(s.target, flush=True); os.kill(os.getpid(), 9)"
    target = subprocess.run([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True).stdout
    host, port = target.split(":")
    for _ in range(500):
        with socket.socket() as probe:
            if probe.connect_ex((host, int(port))):
                return
        time.sleep(0.02)
    pytest.fail(f"the server at {target} is still there")


def test_a_json_file_is_read_strictly_and_with_its_assets(karat_client, tmp_path):
    file = tmp_path / "scene.json"
    file.write_text('{"width": 4, "height": 4, "layers": [{"z": 1, "z": 2}]}')
    with pytest.raises(karat.KaratError, match=r"scene.json: layers\[0\].z: given twice"):
        karat_client.render(file)
    Image.new("RGB", (4, 4), "red").save(tmp_path / "red.png")
    file.write_text(
        '{"width": 4, "height": 4, "assets": {"a": {"file": "red.png"}},'
        ' "layers": [{"items": [{"image": {"asset": "a"}}]}]}'
    )
    assert karat_client.render(file).array[2, 2].tolist() == [255, 0, 0, 255]
    file.write_text(file.read_text().replace('"assets"', r'"\u0061ssets"'))
    assert karat_client.render(file).array[2, 2].tolist() == [255, 0, 0, 255]


def test_a_json_file_too_large_to_draw_whole_can_be_picked_and_timed_smaller(karat_client, tmp_path):
    file = tmp_path / "map.json"
    karat.Scene(40_000, 40_000).quads(centers=[20_000, 20_000], radius=9000, color="red").save(file)
    assert karat_client.pick(file, [50, 50], size=(100, 100))[0].found
    assert karat_client.bench(file, 1, size=(100, 100)).width == 100
    assert karat_client.convert(file).message.width == 40_000
