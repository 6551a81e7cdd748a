// Ties the page together: the header, the filters, the chosen case and the keyboard.

const viewer = new Viewer();
const grid = new Grid((result) => {
  setWide(false);
  choose(result);
});
const shownStatuses = new Set();
let shown = results;
let chosen;

function choose(result) {
  if (!result && shown.length > 0) return;
  chosen = result;
  grid.choose(result);
  viewer.show(result);
  showDetails(result, (index) => viewer.showRegion(index));
  byId("case-actions").replaceChildren(approvalButton(result, approveChosen));
  if (result) history.replaceState(null, "", `#${encodeURIComponent(result.name)}`);
}

function setWide(wide) {
  document.body.classList.toggle("wide", wide);
  byId("toggle-grid").setAttribute("aria-pressed", wide);
  grid.choose(chosen);
}

function verdict() {
  const open = results.filter(needsAttention).length;
  if (!run.finished) return "The check did not finish";
  if (open > 0) return `${formatNumber(open)} of ${formatNumber(results.length)} failed`;
  if (results.some(({ status }) => status === "APPROVED")) return "All approved. Check again to confirm";
  return run.pass ? `All ${formatNumber(results.length)} passed` : "The run failed";
}

function showHeader() {
  byId("verdict").textContent = verdict();
  document.title = `${verdict()} · Karat`;
  const platforms = new Set(run.shards?.map(({ platform }) => platform));
  const filters = run.filters && `only ${run.filters.join(", ")}`;
  byId("about").textContent = [
    run.input,
    filters,
    [...platforms].join(", "),
    `${((run.durationMs ?? 0) / 1000).toFixed(2)} s`,
  ]
    .filter(Boolean)
    .join(" · ");

  const counts = statusOrder
    .map((status) => [status, results.filter((result) => result.status === status).length])
    .filter(([status, count]) => count > 0 || shownStatuses.has(status));
  const toggle = (status) => {
    if (!shownStatuses.delete(status)) shownStatuses.add(status);
    applyFilters();
  };
  byId("statuses").replaceChildren(
    ...counts.map(([status, count]) =>
      element(
        "button",
        { "data-status": status, "aria-pressed": shownStatuses.has(status), onclick: () => toggle(status) },
        element("b", {}, formatNumber(count)),
        ` ${STATUSES[status].label}`,
      ),
    ),
  );
  byId("share").replaceChildren(
    ...counts.map(([status, count]) => element("div", { "data-status": status, style: { flex: count } })),
  );

  byId("approve-all").hidden = !review || !shown.some(isApprovable);
  byId("approve-all").textContent = shown.length < results.length ? "Approve those shown" : "Approve all";
}

function applyFilters(preferred = chosen) {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  shown = results.filter(
    ({ name, status }) =>
      (shownStatuses.size === 0 || shownStatuses.has(status)) &&
      words.every((word) => name.toLowerCase().includes(word)),
  );
  grid.show(shown);
  showHeader();
  choose(shown.includes(preferred) ? preferred : grid.first);
}

async function approveChosen() {
  const asked = chosen;
  if (!(await approveOne(asked))) return;
  showHeader();
  choose((chosen === asked && grid.nextToReview(1)) || chosen);
}

async function approveShown() {
  if (!(await approveMany(shown.filter(isApprovable)))) return;
  showHeader();
  choose(chosen);
}

// Of the results with the name in the address, the gravest.
function linkedResult() {
  const named = results.filter(({ name }) => `#${encodeURIComponent(name)}` === location.hash);
  return named.sort((a, b) => a.rank - b.rank)[0];
}

const toggleGrid = () => setWide(!document.body.classList.contains("wide"));
const PAN_STEP = 80;
const ARROWS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"];

// An action is given the index of its key. `once` ignores a key that is held down.
const SHORTCUTS = [
  {
    keys: ["n", "p"],
    shown: "N  P",
    does: "Next and previous failure",
    action: (i) => choose(grid.nextToReview(i ? -1 : 1)),
  },
  {
    keys: ["ArrowDown", "ArrowUp", "j", "k"],
    shown: "↓ ↑  J K",
    does: "Next and previous row",
    action: (i) => choose(grid.inNextRow(i % 2 ? -1 : 1)),
  },
  {
    keys: ["ArrowRight", "ArrowLeft", "l", "h"],
    shown: "→ ←  L H",
    does: "Next and previous column",
    action: (i) => choose(grid.inNextColumn(i % 2 ? -1 : 1)),
  },
  {
    keys: ["1", "2", "3", "4"],
    shown: "1 2 3 4",
    does: "Side by side, slider, blink, diff",
    action: (i) => viewer.setMode(byId("modes").children[i].dataset.mode),
  },
  {
    keys: ["[", "]"],
    shown: "[  ]",
    does: "Move the slider",
    action: (i) => viewer.moveSlider(i ? 0.05 : -0.05),
  },
  { keys: ["-", "+", "="], shown: "+  −", does: "Zoom", action: (i) => viewer.zoom(i ? 1 : -1) },
  { keys: ["0"], shown: "0", does: "Fit the picture", action: () => viewer.fit() },
  {
    keys: ARROWS.map((key) => `Shift+${key}`),
    shown: "Shift + arrow",
    does: "Pan",
    action: (i) => viewer.pan(PAN_STEP * [-1, 1, 0, 0][i], PAN_STEP * [0, 0, -1, 1][i]),
  },
  { keys: ["r"], shown: "R", does: "Zoom to the next changed region", action: () => viewer.showRegion() },
  { keys: ["o"], shown: "O", does: "Outline the changed regions", action: () => viewer.toggleOutlines() },
  {
    keys: ["a"],
    shown: "A",
    does: "Approve, under karat review",
    once: true,
    action: () => byId("approve")?.checkVisibility() && approveChosen(),
  },
  { keys: ["g"], shown: "G", does: "The whole grid, with thumbnails", action: toggleGrid },
  { keys: ["/"], shown: "/", does: "Filter by name", action: () => byId("search").select() },
  { keys: ["?"], shown: "?", does: "This list", action: () => byId("keys").showModal() },
];

function pressKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || byId("keys").open) return;
  if (event.target === byId("search")) {
    if (event.key === "Enter" || event.key === "Escape") event.target.blur();
    return;
  }
  const key =
    event.key.length === 1 ? event.key.toLowerCase() : `${event.shiftKey ? "Shift+" : ""}${event.key}`;
  const shortcut = SHORTCUTS.find(({ keys }) => keys.includes(key));
  if (!shortcut || (shortcut.once && event.repeat)) return;
  event.preventDefault();
  shortcut.action(shortcut.keys.indexOf(key));
}

const CLICKS = {
  "approve-all": approveShown,
  "toggle-grid": toggleGrid,
  "show-keys": () => byId("keys").showModal(),
  "toggle-outlines": () => viewer.toggleOutlines(),
  "zoom-out": () => viewer.zoom(-1),
  "zoom-in": () => viewer.zoom(1),
  "zoom-fit": () => viewer.fit(),
};
for (const [id, action] of Object.entries(CLICKS)) byId(id).addEventListener("click", action);
for (const button of byId("modes").children)
  button.addEventListener("click", () => viewer.setMode(button.dataset.mode));
byId("keys")
  .querySelector("dl")
  .append(...SHORTCUTS.flatMap((each) => [element("dt", {}, each.shown), element("dd", {}, each.does)]));
byId("search").addEventListener("input", () => applyFilters());
addEventListener("keydown", pressKey);
addEventListener("hashchange", () => applyFilters(linkedResult()));

markApproved(review?.approved.entries);
applyFilters(linkedResult());
