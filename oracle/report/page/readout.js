// The line under the pictures: both pictures' values for the pixel under the cursor.

class Readout {
  #node = byId("readout");
  #pictures = [];
  #pixel = undefined;

  show(result) {
    this.#pictures = [
      ["expected", result?.expectedPicture],
      ["actual", result?.actualPicture],
    ]
      .filter(([, path]) => path)
      .map(([role, path]) => ({ role, path }));
    this.point(undefined);
  }

  // `pixel` is [x, y], or nothing when the cursor is elsewhere.
  point(pixel) {
    this.#pixel = pixel;
    if (!pixel || this.#pictures.length === 0) {
      this.#node.textContent = this.#pictures.length
        ? "Point at a pixel for its values. Scroll to zoom, drag to pan."
        : "";
      return;
    }
    for (const picture of this.#pictures) picture.loading ??= this.#load(picture);
    const values = this.#pictures.map(({ samples }) => samples?.at(...pixel));
    const shares = values.map((rgba, index) =>
      rgba?.map((level) => level / this.#pictures[index].samples.full),
    );
    const moved = (channel) =>
      shares.length === 2 && shares.every(Boolean) && shares[0][channel] !== shares[1][channel];
    this.#node.replaceChildren(
      element("code", {}, `${pixel[0]}, ${pixel[1]}`.padEnd(10)),
      ...this.#pictures.map((picture, index) => Readout.#describe(picture, values[index], moved)),
    );
  }

  async #load(picture) {
    try {
      picture.samples = await decodePng(await pictureBytes(picture.path));
    } catch {
      picture.unreadable = true;
    }
    this.point(this.#pixel);
  }

  static #describe({ role, samples, unreadable }, rgba, moved) {
    if (!rgba)
      return element(
        "span",
        { id: `${role}-value` },
        `${role} ${unreadable ? "unreadable" : samples ? "outside" : "…"}`,
      );
    const colour = `color(srgb ${rgba.map((level, c) => `${c === 3 ? "/ " : ""}${level / samples.full}`).join(" ")})`;
    const digits = String(samples.full).length + 1;
    return element(
      "span",
      { id: `${role}-value` },
      role,
      element("span", { class: "swatch", style: { "--colour": colour } }),
      ...rgba.map((level, c) =>
        element("code", { class: moved(c) ? "moved" : "" }, String(level).padStart(digits)),
      ),
    );
  }
}
