"""Saves lines, markers, hatches, an image and mathematics, with text as outlines and as text."""
# Only this script needs Matplotlib, which has no type hints in Debian 12.
# mypy: disable-error-code="import"
import sys

import matplotlib
import matplotlib.pyplot as plt
import numpy as np


def save(path: str, font_type: str) -> None:
    matplotlib.rcParams.update({"svg.fonttype": font_type, "svg.hashsalt": "karat", "font.size": 8})
    figure, (waves, bars, field) = plt.subplots(1, 3, figsize=(5.6, 2), layout="constrained")
    x = np.linspace(0, 6, 25)
    waves.fill_between(x, np.sin(x), alpha=0.25)
    waves.plot(x, np.sin(x), "o-", markersize=3, label=r"$\sin\theta$")
    waves.plot(x, np.cos(x), "--", label=r"$\cos\theta$")
    waves.set(title="Waves", ylabel="height", xlim=(0, 5.5))
    waves.legend(loc="lower left")
    bars.bar(list("abc"), [3, 5, 2], hatch=["/", "|", "x"], color="#fde68a", edgecolor="#92400e")
    bars.set(title="Hatches")
    grid = np.hypot(*np.meshgrid(np.linspace(-1, 1, 12), np.linspace(-1, 1, 12)))
    field.imshow(grid, cmap="magma", interpolation="none")
    field.contour(grid, levels=3, colors="white", linewidths=0.7)
    field.set(title=r"$\sqrt{x^2+y^2}$")
    figure.savefig(path, metadata={"Date": None})


save(sys.argv[1], "path")
save(sys.argv[2], "none")
