"""Times the Python client beside plain Protobuf and the server's own drawing. Needs the package installed."""

import statistics
import time
from collections.abc import Callable

import karat
import numpy as np
from karat.v1 import scene_pb2


def median_ms(work: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times) * 1000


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
        median_ms(build, runs),
        median_ms(build_plainly, runs),
        median_ms(lambda: client.render(scene), runs),
        median_ms(lambda: sum(1 for _ in client.render_many([scene] * runs)), 1) / runs,
        client.bench(scene, runs).render_ms.median,
    ]
    print(f"| {count:,} at {width}x{height} |", " | ".join(f"{figure:.3g}" for figure in figures), "|")


if __name__ == "__main__":
    print("| Markers | Build | Plain Protobuf | `render` | `render_many` | Drawing alone |")
    with karat.Client() as local:
        for case in [(500, 256, 256), (100_000, 1920, 1080), (1_000_000, 1920, 1080)]:
            report(local, *case)
