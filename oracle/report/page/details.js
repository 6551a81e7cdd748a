// What the result says about the chosen case, under its pictures.

const formatBox = ({ x = 0, y = 0, width, height }) => `${width}×${height} at ${x},\u00a0${y}`;
const formatPoint = ({ x = 0, y = 0 }) => `${x.toFixed(1)}, ${y.toFixed(1)}`;

// Each returns nothing if it has nothing to show.
function listSection(title, items) {
  if (!items?.length) return undefined;
  return element(
    "section",
    { class: "prose" },
    element("h3", {}, title),
    element("ul", {}, ...items.map((item) => element("li", {}, item))),
  );
}

function factSection(title, facts) {
  const cells = Object.entries(facts)
    .filter(([, value]) => value)
    .flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]);
  return cells.length
    ? element("section", {}, element("h3", {}, title), element("dl", {}, ...cells))
    : undefined;
}

function describeBlame({ items = [], moreItems }) {
  const names = items.map(({ layer = 0, item = 0, withinGroups = [], layerName, kind }) => {
    const path = [item, ...withinGroups].map((index) => `items[${index}]`).join(".group.");
    return `layers[${layer}].${path} (${kind}${layerName ? ` in “${layerName}”` : ""})`;
  });
  return (names.join(", ") || "only the background") + (moreItems ? ` and ${moreItems} more` : "");
}

function regionSection({ comparison = {}, blame = [] }, onShow) {
  const { regions = [], regionCount } = comparison;
  const title =
    regionCount > regions.length
      ? `The largest ${regions.length} of ${formatNumber(regionCount)} regions`
      : "Changed regions";
  return listSection(
    title,
    regions.map((region, index) =>
      element(
        "button",
        { class: "region", onclick: () => onShow(index) },
        `${formatNumber(region.pixels)} px in ${formatBox(region)}`,
        blame[index] && element("small", {}, describeBlame(blame[index])),
      ),
    ),
  );
}

function comparisonSection({ comparison }) {
  if (!comparison) return undefined;
  const { metric, differingPixels, changedPixels, antiAliasedPixels, ignoredPixels, psnr } = comparison;
  const pixels = (count) => `${formatNumber(count)} px`;
  return factSection(`${metric ?? "Exact"} comparison`, {
    Differing: pixels(differingPixels),
    Changed: changedPixels !== differingPixels && pixels(changedPixels),
    "Anti-aliased": antiAliasedPixels && pixels(antiAliasedPixels),
    Ignored: ignoredPixels && pixels(ignoredPixels),
    Score: (metric === "FLIP" || metric === "SSIM") && (comparison.score ?? 0).toFixed(4),
    "Largest delta": formatNumber(comparison.maxChannelDelta),
    "Mean delta": formatNumber(comparison.meanChannelDelta),
    PSNR: typeof psnr === "number" && `${psnr.toFixed(1)} dB`,
  });
}

function scanSection({ scan }) {
  return (
    scan &&
    factSection("Scan", {
      Lit: `${formatNumber(scan.litPx)} px`,
      Coverage: `${(100 * (scan.coverage ?? 0)).toFixed(2)}%`,
      Box: scan.bbox && formatBox(scan.bbox),
      Centroid: scan.bbox && formatPoint(scan.centroid ?? {}),
      "High-pass": formatNumber(scan.highFreqRatio),
      Spokes:
        formatNumber(scan.spokeScore) + (scan.spokeOrigin ? ` from ${formatPoint(scan.spokeOrigin)}` : ""),
    })
  );
}

function faultSection({ faults = [] }) {
  const outcomes = { MISSED: "Would still pass with", CAUGHT: "Would catch" };
  return Object.entries(outcomes).map(([outcome, title]) =>
    listSection(
      title,
      faults.filter((fault) => fault.outcome === outcome).map((fault) => fault.description),
    ),
  );
}

const LANE_OUTCOMES = {
  CPU_RENDER: "CPU",
  GPU_RENDER: "GPU",
  GPU_RENDER_CPU_FALLBACK: "CPU, standing in for the GPU",
};

function showDetails(result, onShowRegion) {
  byId("case").hidden = !result;
  if (!result) return;
  byId("case-status").dataset.status = result.status;
  byId("case-status").textContent = STATUSES[result.status].label;
  byId("case-name").textContent = byId("case-name").title = result.name;
  byId("case-place").textContent = [LANE_OUTCOMES[result.laneOutcome], result.platform]
    .filter(Boolean)
    .join(" · ");
  const sections = [
    listSection("What happened", result.messages),
    regionSection(result, onShowRegion),
    ...faultSection(result),
    comparisonSection(result),
    scanSection(result),
    factSection("Case", {
      Source: result.source,
      Golden: result.golden?.path,
      "Expected EXR": result.expectedExr,
      "Actual EXR": result.actualExr,
      Variant: result.variant,
      Size: result.width && `${result.width} × ${result.height}`,
      Digest: result.digest,
      Time: `${formatNumber(result.durationMs)} ms`,
    }),
  ];
  byId("details").replaceChildren(...sections.filter(Boolean));
  byId("details").scrollTop = 0;
}
