"""Times the Python client beside plain Protobuf and the server's own drawing. Needs the package installed."""

import karat
import numpy as np
from karat.v1 import scene_pb2
from timing import median_ms, print_head, print_row


def report(client: karat.Client, count: int, width: int, height: int) -> None:
    random = np.random.default_rng(count)
    centers, radius = random.uniform(0, (width, height), (count, 2)), random.uniform(1, 3, count)
    rgba = random.integers(0, 2**32, count, np.uint32)

    def build() -> karat.Scene:
        return karat.Scene(width, height, background="black").quads(centers=centers, radius=radius, rgba=rgba)

    def build_plainly() -> scene_pb2.Quads:
        return scene_pb2.Quads(centers=centers.ravel().tolist(), radius=radius.tolist(), rgba=rgba.tolist())

    scene, runs = build(), 5 if count > 10_000 else 200
    figures = [
        median_ms(build),
        median_ms(build_plainly),
        median_ms(lambda: client.render(scene)),
        median_ms(lambda: sum(1 for _ in client.render_many([scene] * runs))) / runs,
        client.bench(scene, runs).render_ms.median,
    ]
    print_row(f"{count:,} at {width}x{height}", *figures)


if __name__ == "__main__":
    print_head("Markers", "Build", "Plain Protobuf", "`render`", "`render_many`", "Drawing alone")
    with karat.Client() as local:
        for case in [(500, 256, 256), (100_000, 1920, 1080), (1_000_000, 1920, 1080)]:
            report(local, *case)
