// Sends what the editor holds to POST /render as it changes, and shows the picture and its scan.
const byId = id => document.getElementById(id);
const [editor, problem, token] = ["editor", "problem", "token"].map(byId);
const LARGEST_EDITED_BYTES = 1 << 20;

// A file that is binary or large is sent as it is, until the editor is used again.
let heldFile = null;
let underWay = null;
let timer = 0;

async function post(format, signal) {
  const query = new URLSearchParams({ format, time: byId("time").value || 0 });
  if (byId("size").value.trim()) query.set("size", byId("size").value.trim());
  if (heldFile) query.set("name", heldFile.name);
  const headers = token.value.trim() ? { Authorization: `Bearer ${token.value.trim()}` } : {};
  const response = await fetch(`render?${query}`, { method: "POST", body: heldFile ?? editor.value, headers, signal });
  if (response.ok) return response;
  if (response.status === 401) {
    if (token.hidden) token.hidden = false, token.focus();
    throw new Error("This server needs its bearer token, in the field at the top right.");
  }
  throw new Error((await response.json().catch(() => ({}))).error ?? `The server answered ${response.status}.`);
}

function showNote(element, text) {
  element.textContent = text;
  element.hidden = !text;
}

function setAttributes(id, attributes) {
  byId(id).style.display = attributes ? "" : "none";
  for (const [name, value] of Object.entries(attributes ?? {})) byId(id).setAttribute(name, value);
}

function showScan(scan, side) {
  const { bbox, centroid, spokeOrigin } = scan;
  const point = ({ x, y }) => `${x.toFixed(1)}, ${y.toFixed(1)}`;
  const arm = side / 70;
  setAttributes("bbox", bbox);
  setAttributes("centroid", bbox && { d: `M${centroid.x - arm} ${centroid.y}h${2 * arm}m${-arm} ${-arm}v${2 * arm}` });
  setAttributes("spoke-origin", spokeOrigin && { cx: spokeOrigin.x, cy: spokeOrigin.y, r: arm });
  const rows = [
    ["coverage", `${(100 * scan.coverage).toFixed(2)}%`, scan.coverage],
    ["highFreqRatio", scan.highFreqRatio.toFixed(3), scan.highFreqRatio],
    ["spokeScore", scan.spokeScore.toFixed(3) + (spokeOrigin ? ` from ${point(spokeOrigin)}` : ""), scan.spokeScore],
    ["litPx", scan.litPx.toLocaleString("en")],
    ["centroid", bbox ? point(centroid) : "none"],
    ["bbox", bbox ? `${bbox.width} \u00d7 ${bbox.height} at ${bbox.x}, ${bbox.y}` : "none"],
  ];
  byId("scan").replaceChildren(...rows.map(([name, text, share = 0]) => {
    const [card, term, value] = ["div", "dt", "dd"].map(tag => document.createElement(tag));
    term.textContent = card.dataset.name = name;
    value.textContent = text;
    card.style.setProperty("--share", share);
    card.append(term, value);
    return card;
  }));
}

async function render() {
  underWay?.abort();
  const { signal } = underWay = new AbortController();
  const started = performance.now();
  try {
    const reply = await (await post("json", signal)).json();
    const { width, height } = reply;
    byId("picture").src = `data:image/png;base64,${reply.png}`;
    setAttributes("frame", { width, height, viewBox: `0 0 ${width} ${height}` });
    showScan(reply.scan, Math.max(width, height));
    byId("summary").textContent = [`${width} \u00d7 ${height}`, `digest ${reply.digest}`, reply.lane,
      `${Math.round(performance.now() - started)} ms there and back`].join("  \u00b7  ");
    showNote(byId("warnings"), (reply.provenance?.warnings ?? []).join("\n"));
    showNote(problem, "");
  } catch (error) {
    if (signal.aborted) return;
    showNote(problem, error.message);
  }
  byId("result").classList.toggle("stale", !problem.hidden);
}

function renderSoon() {
  clearTimeout(timer);
  timer = setTimeout(render, 120);
}

function noteSource(file, example) {
  heldFile = file;
  editor.placeholder = file ? `${file.name} is sent as it is. Type here to write a scene instead.` : "";
  byId("numbers").textContent = editor.value.split("\n").map((_, index) => index + 1).join("\n");
  for (const button of byId("examples").children) button.ariaPressed = button.textContent === example;
}

function load(text, file, example) {
  editor.value = text;
  noteSource(file, example);
  render();
}

async function openFile(file) {
  if (!file) return;
  const editable = /\.(json|svg)$/i.test(file.name) && file.size <= LARGEST_EDITED_BYTES;
  load(editable ? await file.text() : "", editable ? null : file);
}

async function download(format) {
  try {
    const href = URL.createObjectURL(await (await post(format)).blob());
    Object.assign(document.createElement("a"), { href, download: `picture.${format}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    showNote(problem, error.message);
  }
}

function selectLineOfProblem() {
  const line = Number(/line (\d+)/.exec(problem.textContent)?.[1]);
  const lines = editor.value.split("\n");
  if (!(line <= lines.length)) return;
  const end = lines.slice(0, line).join("\n").length;
  editor.focus();
  editor.setSelectionRange(end - lines[line - 1].length, end);
  editor.scrollTop = editor.scrollHeight * (line - 5) / lines.length;
}

for (const [name, text] of Object.entries(EXAMPLES)) {
  const onclick = () => load(text, null, name);
  byId("examples").append(Object.assign(document.createElement("button"), { textContent: name, onclick }));
}
editor.oninput = () => {
  noteSource(null);
  renderSoon();
};
editor.onscroll = () => byId("numbers").scrollTop = editor.scrollTop;
byId("size").oninput = byId("time").oninput = token.oninput = renderSoon;
byId("marks").onchange = ({ target }) => setAttributes("overlay", target.checked ? {} : null);
byId("file").onchange = ({ target }) => openFile(target.files[0]).then(() => target.value = "");
byId("downloads").onclick = ({ target }) => target.dataset.format && download(target.dataset.format);
problem.onclick = selectLineOfProblem;
document.ondragover = event => event.preventDefault();
document.ondrop = event => {
  if (event.dataTransfer.files.length === 0) return;
  event.preventDefault();
  openFile(event.dataTransfer.files[0]);
};
byId("examples").firstChild.click();
