// The matrix of cases. Only the rows in view exist as elements, so its cost does not grow with the run.

class Grid {
  #scroller = byId("matrix");
  #rows = [];
  #columns = new Map();
  #chosen = undefined;
  #drawn = new Map();
  #onChoose;

  constructor(onChoose) {
    this.#onChoose = onChoose;
    this.#scroller.addEventListener("scroll", () => this.#drawRows(), { passive: true });
    new ResizeObserver(() => this.#drawRows()).observe(this.#scroller);
  }

  show(shown) {
    ({ rows: this.#rows, columns: this.#columns } = layOutMatrix(shown));
    this.#scroller.style.setProperty("--count", Math.max(this.#columns.size, 1));
    this.#scroller.classList.toggle("few", this.#columns.size <= 4);
    byId("columns").replaceChildren(
      element("span"),
      ...[...this.#columns.keys()].map((label) => element("div", { title: label }, label)),
    );
    byId("columns").hidden = ![...this.#columns.keys()].some(Boolean);
    byId("no-rows").hidden = this.#rows.length > 0;
    this.#scroller.scrollTop = 0;
  }

  get first() {
    return this.#rows[0]?.worst;
  }

  // Also redraws, after a change of status or of size.
  choose(result) {
    this.#chosen = result;
    const height = this.#rowHeight;
    byId("rows").style.height = `${this.#rows.length * height}px`;
    const top = Math.max(this.#rowOf(result), 0) * height;
    const room = this.#scroller.clientHeight - byId("columns").offsetHeight;
    this.#scroller.scrollTop = clamp(this.#scroller.scrollTop, top + height - room, top);
    byId("rows").replaceChildren();
    this.#drawn.clear();
    this.#drawRows();
    byId("rows")
      .querySelector("[aria-current=true]")
      ?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  // In the same column if that cell needs a look as much as any in its row.
  inNextRow(step) {
    const row = this.#rows[clamp(this.#rowOf(this.#chosen) + step, 0, this.#rows.length - 1)];
    return (
      row?.cells.find((cell) => cell.label === this.#chosen.label && cell.rank === row.worst.rank) ??
      row?.worst
    );
  }

  inNextColumn(step) {
    const cells = this.#rows[this.#rowOf(this.#chosen)]?.cells ?? [];
    return cells[cells.indexOf(this.#chosen) + step];
  }

  // In reading order, and round again from the other end.
  nextToReview(step) {
    const all = this.#rows.flatMap((row) => row.cells);
    if (step < 0) all.reverse();
    const at = all.indexOf(this.#chosen);
    return all.slice(at + 1).find(needsAttention) ?? all.find(needsAttention);
  }

  get #rowHeight() {
    return parseFloat(getComputedStyle(this.#scroller).getPropertyValue("--row"));
  }

  #rowOf(result) {
    return this.#rows.findIndex((row) => row.cells.includes(result));
  }

  #drawRows() {
    const height = this.#rowHeight;
    const { scrollTop, clientHeight } = this.#scroller;
    const spare = 4;
    const first = Math.max(Math.floor(scrollTop / height) - spare, 0);
    const end = Math.min(Math.ceil((scrollTop + clientHeight) / height) + spare, this.#rows.length);
    for (const [index, node] of this.#drawn) {
      if (index >= first && index < end) continue;
      node.remove();
      this.#drawn.delete(index);
    }
    for (let index = first; index < end; ++index) {
      if (!this.#drawn.has(index)) this.#drawn.set(index, byId("rows").appendChild(this.#row(index, height)));
    }
  }

  #row(index, height) {
    const { name, cells, worst } = this.#rows[index];
    const attributes = {
      class: cells.includes(this.#chosen) ? "row chosen" : "row",
      "data-status": worst.status,
      style: { top: `${index * height}px` },
      onclick: (event) => this.#onChoose(results[event.target.closest(".cell")?.value] ?? worst),
    };
    return element(
      "div",
      attributes,
      element("div", { class: "name", title: name }, element("bdi", {}, name)),
      ...cells.map((result) => this.#cell(result)),
      element("div", { class: "remark" }, worst.messages?.[0]),
    );
  }

  #cell(result) {
    const { label, sign } = STATUSES[result.status];
    const picture = result.actualPicture ?? result.expectedPicture;
    const title = `${result.name}: ${label}`;
    const attributes = {
      class: "cell",
      value: result.index,
      title,
      tabindex: -1,
      "aria-label": title,
      "aria-current": result === this.#chosen,
      "data-status": result.status,
      style: { "grid-column": this.#columns.get(result.label) + 2 },
    };
    const withThumbnail = picture && document.body.classList.contains("wide");
    return element(
      "button",
      attributes,
      withThumbnail && element("img", { src: fileUrl(picture), alt: "", loading: "lazy", decoding: "async" }),
      element("span", {}, sign),
    );
  }
}
