// The run's data, in the shapes that the rest of the page needs. The page's scripts are joined into one module,
// in the order that CMakeLists.txt gives. Users' text only ever becomes text nodes.

const byId = (id) => document.getElementById(id);

// Keys that start with "on" are listeners, "style" holds properties, and the rest are attributes.
function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "style")
      for (const property in value) node.style.setProperty(property, value[property]);
    else node.setAttribute(name, value);
  }
  node.append(...children.filter(Boolean));
  return node;
}

const numberFormat = new Intl.NumberFormat("en", { maximumFractionDigits: 3 });
const formatNumber = (value = 0) => numberFormat.format(value);

// `run` is a RunResult without its zero values. `review` is there only under `karat review`.
const { run, pixelScripts = {}, review } = JSON.parse(byId("data").textContent);

// The gravest first.
const STATUSES = {
  ERROR: { label: "error", sign: "!" },
  FAILED_EXPECTATION: { label: "failed expectation", sign: "×" },
  DIFFERENT: { label: "different", sign: "≠" },
  CANNOT_FAIL: { label: "cannot fail", sign: "∞" },
  MISSING_GOLDEN: { label: "missing golden", sign: "+" },
  VANISHED: { label: "vanished", sign: "−" },
  APPROVED: { label: "approved", sign: "✓" },
  PASSED: { label: "passed", sign: "✓" },
};
const statusOrder = Object.keys(STATUSES);

const results = run.cases ?? [];
results.forEach((result, index) => {
  result.index = index;
  result.name ??= "";
  if (!statusOrder.includes(result.status)) result.status = "ERROR";
  // Fixed at load, so that rows stay put as they are approved.
  result.rank = statusOrder.indexOf(result.status);
});

const needsAttention = (result) => result.status !== "PASSED" && result.status !== "APPROVED";
const isApprovable = (result) => result.status === "DIFFERENT" || result.status === "MISSING_GOLDEN";

const platformsVary = new Set(results.map((result) => result.platform)).size > 1;
const lanesVary =
  new Set(results.filter((result) => result.laneOutcome).map((result) => result.lane)).size > 1;

function columnLabel(result) {
  const { theme, size, scale, time } = result.coordinates ?? {};
  const parts = [
    theme,
    size,
    scale,
    time,
    lanesVary && result.lane?.toLowerCase(),
    platformsVary && result.platform,
  ];
  return parts.filter(Boolean).join(" · ");
}

// A row for each base name, the gravest first, and a column for each combination of axes that occurs.
function layOutMatrix(shown) {
  const { compare } = new Intl.Collator("en", { numeric: true });
  const rows = new Map();
  const labels = new Set();
  for (const result of shown) {
    result.label ??= columnLabel(result);
    labels.add(result.label);
    const name = result.baseName ?? result.name;
    if (!rows.has(name)) rows.set(name, { name, cells: [], worst: result });
    const row = rows.get(name);
    row.cells.push(result);
    if (result.rank < row.worst.rank) row.worst = result;
  }
  const nativeFirst = (a, b) => compare(a.replace("native", "0"), b.replace("native", "0"));
  const columns = new Map([...labels].sort(nativeFirst).map((label, index) => [label, index]));
  for (const row of rows.values()) row.cells.sort((a, b) => columns.get(a.label) - columns.get(b.label));
  return { columns, rows: [...rows.values()].sort((a, b) => a.worst.rank - b.worst.rank) };
}

// Always beside the page, whatever the result file says.
function fileUrl(path) {
  return (
    "./" +
    path
      .split("/")
      .filter((part) => part && part !== "..")
      .map(encodeURIComponent)
      .join("/")
  );
}
