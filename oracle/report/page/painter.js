// Draws the viewer's state onto its canvas. All lengths here are device pixels, so that at a whole zoom every
// pixel of a picture is a sharp square of one size.

const OUTLINE_COLOUR = "#ff2fb9";
const CURSOR_COLOUR = "#f5b93e";

class Painter {
  #context;
  #checks;

  constructor(canvas) {
    this.#context = canvas.getContext("2d");
    const tile = new OffscreenCanvas(16, 16).getContext("2d");
    tile.fillStyle = "#a9abb3";
    tile.fillRect(0, 0, 16, 16);
    tile.fillStyle = "#8b8e98";
    tile.fillRect(0, 0, 8, 8);
    tile.fillRect(8, 8, 8, 8);
    this.#checks = this.#context.createPattern(tile.canvas, "repeat");
  }

  // A pane is { role, image, clip, origin }: where it shows, and where its picture's corner lies.
  paint({ panes, zoom, regions, chosenRegion, pixel, divider }) {
    const context = this.#context;
    context.clearRect(0, 0, context.canvas.width, context.canvas.height);
    for (const pane of panes) {
      context.save();
      context.beginPath();
      context.rect(pane.clip.x, pane.clip.y, pane.clip.width, pane.clip.height);
      context.clip();
      const onScreen = ({ x = 0, y = 0, width, height }) =>
        [pane.origin.x + x * zoom, pane.origin.y + y * zoom, width * zoom, height * zoom].map(Math.round);
      if (pane.image.naturalWidth) this.#picture(pane, zoom, onScreen);
      regions.forEach((region, index) =>
        this.#outline(onScreen(region), 3, OUTLINE_COLOUR, index === chosenRegion ? 3 : 1.5),
      );
      if (pixel && zoom >= 4)
        this.#outline(onScreen({ x: pixel[0], y: pixel[1], width: 1, height: 1 }), 0, CURSOR_COLOUR, 1.5);
      this.#label(pane);
      context.restore();
    }
    if (divider !== undefined) this.#divider(divider);
  }

  // Only the part in view is drawn: a large picture at a large zoom would be millions of pixels across.
  #picture({ image, clip, origin }, zoom, onScreen) {
    const context = this.#context;
    const x = Math.max(Math.floor((clip.x - origin.x) / zoom), 0);
    const y = Math.max(Math.floor((clip.y - origin.y) / zoom), 0);
    const width = Math.min(Math.ceil((clip.x + clip.width - origin.x) / zoom), image.naturalWidth) - x;
    const height = Math.min(Math.ceil((clip.y + clip.height - origin.y) / zoom), image.naturalHeight) - y;
    if (width <= 0 || height <= 0) return;
    const box = onScreen({ x, y, width, height });
    context.fillStyle = "#8886";
    context.fillRect(box[0] - 1, box[1] - 1, box[2] + 2, box[3] + 2);
    context.fillStyle = this.#checks;
    context.fillRect(...box);
    context.imageSmoothingEnabled = zoom < 1;
    context.imageSmoothingQuality = "high";
    context.drawImage(image, x, y, width, height, ...box);
    if (zoom < 16 * devicePixelRatio) return;
    context.fillStyle = "#80808040";
    for (let column = 1; column < width; ++column)
      context.fillRect(box[0] + column * zoom, box[1], 1, box[3]);
    for (let row = 1; row < height; ++row) context.fillRect(box[0], box[1] + row * zoom, box[2], 1);
  }

  // Outside the box, so that it hides none of the pixels that it points at.
  #outline([x, y, width, height], gap, colour, thickness) {
    const context = this.#context;
    const margin = (gap + thickness / 2) * devicePixelRatio;
    context.strokeStyle = colour;
    context.lineWidth = thickness * devicePixelRatio;
    context.strokeRect(x - margin, y - margin, width + 2 * margin, height + 2 * margin);
  }

  #label({ role, image, clip, labelAtRight }) {
    const context = this.#context;
    const size = image.naturalWidth
      ? `${image.naturalWidth} × ${image.naturalHeight}`
      : image.complete
        ? "file missing"
        : "…";
    const text = `${role}   ${size}`;
    context.font = `600 11px ${getComputedStyle(document.body).fontFamily}`;
    const width = context.measureText(text).width + 18;
    context.translate(clip.x + (labelAtRight ? clip.width : 0), clip.y);
    context.scale(devicePixelRatio, devicePixelRatio);
    const x = labelAtRight ? -width - 10 : 10;
    context.fillStyle = "#1e2230e0";
    context.beginPath();
    context.roundRect(x, 8, width, 22, 11);
    context.fill();
    context.fillStyle = role === "Actual" ? CURSOR_COLOUR : "#e8eaf2";
    context.fillText(text, x + 9, 23);
  }

  #divider(x) {
    const context = this.#context;
    const unit = devicePixelRatio;
    const middle = context.canvas.height / 2;
    context.fillStyle = CURSOR_COLOUR;
    context.fillRect(x - unit, 0, 2 * unit, context.canvas.height);
    context.beginPath();
    context.roundRect(x - 7 * unit, middle - 20 * unit, 14 * unit, 40 * unit, 7 * unit);
    context.fill();
    context.fillStyle = "#1e2230";
    for (const offset of [-3, 1]) context.fillRect(x + offset * unit, middle - 8 * unit, 2 * unit, 16 * unit);
  }
}
