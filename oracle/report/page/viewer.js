// One case's pictures: the four ways to compare them, zoom and pan. Lengths are device pixels.

const ZOOMS = [
  1 / 64,
  1 / 32,
  1 / 16,
  1 / 8,
  1 / 4,
  1 / 3,
  1 / 2,
  3 / 4,
  1,
  2,
  3,
  4,
  6,
  8,
  12,
  16,
  24,
  32,
  48,
  64,
  96,
  128,
];
const BLINK_MILLISECONDS = 450;
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

class Viewer {
  #canvas = byId("canvas");
  #painter = new Painter(this.#canvas);
  #readout = new Readout();
  #images = {};
  #regions = [];
  #chosenRegion = -1;
  #askedMode = "side";
  #outlines = true;
  #split = 0.5;
  #blinkShowsActual = true;
  // The zoom, and the point of the picture in the middle of each pane. Nothing means the whole picture.
  #view = undefined;
  #cursor = undefined;
  #drag = undefined;
  #wheel = 0;
  #frameAsked = false;

  constructor() {
    const canvas = this.#canvas;
    new ResizeObserver(() => this.#redraw()).observe(canvas);
    canvas.addEventListener("pointerdown", (event) => this.#press(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("lostpointercapture", () => (this.#drag = undefined));
    canvas.addEventListener("pointerleave", () => this.#pointAt(undefined));
    canvas.addEventListener("wheel", (event) => this.#scroll(event), { passive: false });
    setInterval(() => {
      this.#blinkShowsActual = !this.#blinkShowsActual;
      if (this.#mode === "blink") this.#redraw();
    }, BLINK_MILLISECONDS);
  }

  show(result) {
    const paths = {
      Expected: result?.expectedPicture,
      Actual: result?.actualPicture,
      Diff: result?.diffPicture,
    };
    const changed = () => this.#redraw();
    this.#images = Object.fromEntries(
      Object.entries(paths)
        .filter(([, path]) => path)
        .map(([role, path]) => [
          role,
          element("img", { src: fileUrl(path), onload: changed, onerror: changed }),
        ]),
    );
    this.#regions = result?.comparison?.regions ?? [];
    this.#readout.show(result);
    byId("stage-note").hidden = Object.keys(this.#images).length > 0;
    byId("stage-note").textContent = !result
      ? ""
      : result.status === "PASSED"
        ? "It passed, so no picture was kept."
        : "This case has no picture.";
    this.fit();
  }

  setMode(mode) {
    this.#askedMode = mode;
    this.#redraw();
  }

  toggleOutlines() {
    this.#outlines = !this.#outlines;
    this.#redraw();
  }

  moveSlider(share) {
    this.#split = clamp(this.#split + share, 0, 1);
    this.setMode("slider");
  }

  fit() {
    this.#view = undefined;
    this.#chosenRegion = -1;
    this.#redraw();
  }

  // By one step, in or out, keeping the point under the cursor where it is.
  zoom(direction, cursor) {
    const { view, panes } = this.#layOut();
    const zoom =
      direction > 0 ? ZOOMS.find((step) => step > view.zoom) : ZOOMS.findLast((step) => step < view.zoom);
    if (!zoom) return;
    const fixed = Viewer.#picturePoint(panes, view.zoom, cursor) ?? view;
    const keep = (axis) => fixed[axis] + ((view[axis] - fixed[axis]) * view.zoom) / zoom;
    this.#look({ zoom, x: keep("x"), y: keep("y") });
  }

  pan(right, down) {
    const { view } = this.#layOut();
    this.#look({ zoom: view.zoom, x: view.x + right / view.zoom, y: view.y + down / view.zoom });
  }

  // Without an index, the next one.
  showRegion(index = (this.#chosenRegion + 1) % this.#regions.length) {
    if (!this.#regions[index]) return;
    const { x = 0, y = 0, width, height } = this.#regions[index];
    const { frame } = this.#layOut();
    const most = Math.min((0.7 * frame.width) / width, (0.7 * frame.height) / height, 24 * devicePixelRatio);
    this.#chosenRegion = index;
    this.#look({ zoom: ZOOMS.findLast((step) => step <= most) ?? most, x: x + width / 2, y: y + height / 2 });
  }

  #allows(mode) {
    const { Expected, Actual, Diff } = this.#images;
    return Boolean(mode === "side" || (mode === "diff" ? Diff : Expected && Actual));
  }

  get #mode() {
    return this.#allows(this.#askedMode) ? this.#askedMode : "side";
  }

  get #size() {
    const images = Object.values(this.#images);
    const largest = (side) => Math.max(1, ...images.map((image) => image[side]));
    return { width: largest("naturalWidth"), height: largest("naturalHeight") };
  }

  #look({ zoom, x, y }) {
    this.#view = { zoom, x: clamp(x, 0, this.#size.width), y: clamp(y, 0, this.#size.height) };
    this.#redraw();
  }

  #layOut() {
    const unit = devicePixelRatio;
    const bounds = this.#canvas.getBoundingClientRect();
    const whole = {
      x: 0,
      y: 0,
      width: Math.round(bounds.width * unit),
      height: Math.round(bounds.height * unit),
    };
    const size = this.#size;
    const fitting = ({ width, height }) =>
      Math.max(Math.min((width - 32 * unit) / size.width, (height - 76 * unit) / size.height), 1e-4);
    const mode = this.#mode;
    const roles =
      mode === "diff"
        ? ["Diff"]
        : mode === "blink"
          ? [this.#blinkShowsActual ? "Actual" : "Expected"]
          : ["Expected", "Actual"].filter((role) => this.#images[role]);

    // Two pictures stand side by side, unless one above the other shows them clearly larger.
    let frames = [whole, whole];
    if (mode === "side" && roles.length === 2) {
      const width = Math.floor(whole.width / 2) - 1;
      const height = Math.floor(whole.height / 2) - 1;
      const beside = [
        { ...whole, width },
        { ...whole, x: width + 2, width },
      ];
      const stacked = [
        { ...whole, height },
        { ...whole, y: height + 2, height },
      ];
      frames = fitting(stacked[0]) > 1.2 * fitting(beside[0]) ? stacked : beside;
    }
    const fitted = Math.min(fitting(frames[0]), 32 * unit);
    const view = this.#view ?? {
      zoom: fitted < 1 ? fitted : Math.floor(fitted),
      x: size.width / 2,
      y: size.height / 2,
    };

    const divider = mode === "slider" ? Math.round(this.#split * whole.width) : undefined;
    const clips =
      mode === "slider"
        ? [
            { ...whole, width: divider },
            { ...whole, x: divider, width: whole.width - divider },
          ]
        : frames;
    const panes = roles.map((role, index) => {
      const { x, y, width, height } = frames[index];
      const origin = {
        x: Math.round(x + width / 2 - view.x * view.zoom),
        y: Math.round(y + height / 2 - view.y * view.zoom),
      };
      return {
        role,
        image: this.#images[role],
        clip: clips[index],
        origin,
        labelAtRight: mode === "slider" && index === 1,
      };
    });
    return { whole, frame: frames[0], view, panes, divider };
  }

  static #picturePoint(panes, zoom, cursor) {
    const pane = cursor && panes.findLast(({ clip }) => cursor.x >= clip.x && cursor.y >= clip.y);
    return pane && { x: (cursor.x - pane.origin.x) / zoom, y: (cursor.y - pane.origin.y) / zoom };
  }

  #redraw() {
    if (this.#frameAsked) return;
    this.#frameAsked = true;
    requestAnimationFrame(() => {
      this.#frameAsked = false;
      this.#draw();
    });
  }

  #draw() {
    const { whole, view, panes, divider } = this.#layOut();
    if (this.#canvas.width !== whole.width) this.#canvas.width = whole.width;
    if (this.#canvas.height !== whole.height) this.#canvas.height = whole.height;
    const point = Viewer.#picturePoint(panes, view.zoom, this.#cursor);
    const inside =
      point && point.x >= 0 && point.y >= 0 && point.x < this.#size.width && point.y < this.#size.height;
    const pixel = inside ? [Math.floor(point.x), Math.floor(point.y)] : undefined;
    const regions = this.#outlines ? this.#regions : [];
    this.#painter.paint({
      panes,
      zoom: view.zoom,
      regions,
      chosenRegion: this.#chosenRegion,
      pixel,
      divider,
    });
    this.#readout.point(pixel);

    byId("zoom").value = panes.length ? `${Math.round(view.zoom * 100)}%` : "";
    byId("toggle-outlines").setAttribute("aria-pressed", this.#outlines);
    for (const button of byId("modes").children) {
      button.setAttribute("aria-pressed", button.dataset.mode === this.#mode);
      button.disabled = panes.length === 0 || !this.#allows(button.dataset.mode);
    }
  }

  #cursorOf(event) {
    const bounds = this.#canvas.getBoundingClientRect();
    return {
      x: (event.clientX - bounds.x) * devicePixelRatio,
      y: (event.clientY - bounds.y) * devicePixelRatio,
    };
  }

  #isOnDivider(cursor) {
    return Math.abs(cursor.x - this.#layOut().divider) < 14 * devicePixelRatio;
  }

  #pointAt(cursor) {
    this.#cursor = cursor;
    this.#redraw();
  }

  #press(event) {
    this.#canvas.setPointerCapture(event.pointerId);
    this.#pointAt(this.#cursorOf(event));
    this.#drag = this.#isOnDivider(this.#cursor) ? "divider" : "picture";
  }

  #move(event) {
    const cursor = this.#cursorOf(event);
    const last = this.#cursor ?? cursor;
    if (this.#drag === "divider") this.#split = clamp(cursor.x / this.#canvas.width, 0, 1);
    if (this.#drag === "picture") this.pan(last.x - cursor.x, last.y - cursor.y);
    this.#canvas.style.cursor = this.#isOnDivider(cursor) ? "ew-resize" : "";
    this.#pointAt(cursor);
  }

  // A touchpad sends many small steps where a wheel sends one, and a pinch smaller ones still.
  #scroll(event) {
    event.preventDefault();
    this.#wheel += event.deltaY * (event.deltaMode ? 40 : event.ctrlKey ? 4 : 1);
    if (Math.abs(this.#wheel) < 50) return;
    this.zoom(-Math.sign(this.#wheel), this.#cursorOf(event));
    this.#wheel = 0;
  }
}
