// A picture's exact samples. A canvas would premultiply them, cut them to 8 bits and manage their colour, and it
// refuses to be read at all in a page opened from a file. So the PNG is read here.

// A page opened from a file may not fetch, but it may load scripts: each picture has one that holds its bytes.
async function pictureBytes(path) {
  if (review) return new Uint8Array(await (await fetch(fileUrl(path))).arrayBuffer());
  const base64 = await new Promise((resolve, reject) => {
    const script = element("script", { src: fileUrl(pixelScripts[path]), onerror: reject });
    script.addEventListener("load", () => {
      resolve(script.dataset.png);
      script.remove();
    });
    document.head.append(script);
  });
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; ++at) bytes[at] = text.charCodeAt(at);
  return bytes;
}

function readChunks(bytes) {
  const view = new DataView(bytes.buffer);
  const chunks = {};
  for (let at = 8; at + 8 <= bytes.length; at += 12 + view.getUint32(at)) {
    const type = String.fromCharCode(...bytes.subarray(at + 4, at + 8));
    (chunks[type] ??= []).push(bytes.subarray(at + 8, at + 8 + view.getUint32(at)));
  }
  return chunks;
}

function paeth(left, up, corner) {
  const toLeft = Math.abs(up - corner);
  const toUp = Math.abs(left - corner);
  const toCorner = Math.abs(left + up - 2 * corner);
  return toLeft <= toUp && toLeft <= toCorner ? left : toUp <= toCorner ? up : corner;
}

function unfilterRow(filter, row, above, step) {
  if (filter === 0) return;
  for (let at = 0; at < row.length; ++at) {
    const left = at < step ? 0 : row[at - step];
    const up = above[at];
    if (filter < 4) row[at] += filter === 1 ? left : filter === 2 ? up : (left + up) >> 1;
    else row[at] += paeth(left, up, at < step ? 0 : above[at - step]);
  }
}

// Each interlace pass's first column and row, and its steps across and down.
const ADAM7 = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

async function unfilterPasses(data, width, height, bitsPerPixel, interlaced) {
  const passes = [];
  let at = 0;
  let restedAt = 0;
  for (const [left, top, across, down] of interlaced ? ADAM7 : [[0, 0, 1, 1]]) {
    const length = Math.ceil((Math.ceil((width - left) / across) * bitsPerPixel) / 8);
    const rows = [];
    for (let y = top; y < height && length > 0; y += down, at += 1 + length) {
      const row = data.subarray(at + 1, at + 1 + length);
      unfilterRow(data[at], row, rows.at(-1) ?? new Uint8Array(length), Math.ceil(bitsPerPixel / 8));
      rows.push(row);
      if (at - restedAt < 4e6) continue;
      // Keeps the page responsive under a very large picture.
      restedAt = at;
      await new Promise((resolve) => setTimeout(resolve));
    }
    passes.push({ left, top, across, down, rows });
  }
  return passes;
}

// `at(x, y)` gives straight RGBA from 0 to `full`, or nothing outside the picture.
async function decodePng(bytes) {
  const {
    IHDR: [header],
    IDAT,
    PLTE: [palette] = [],
    tRNS: [clear] = [],
  } = readChunks(bytes);
  const view = new DataView(header.buffer, header.byteOffset);
  const [width, height] = [view.getUint32(0), view.getUint32(4)];
  const [depth, colourType, , , interlaced] = header.subarray(8);
  const channels = [1, 0, 3, 1, 2, 0, 4][colourType];
  const inflated = new Blob(IDAT).stream().pipeThrough(new DecompressionStream("deflate"));
  const data = new Uint8Array(await new Response(inflated).arrayBuffer());
  const passes = await unfilterPasses(data, width, height, channels * depth, interlaced);

  const most = 2 ** depth - 1;
  const full = Math.max(most, 255);
  const word = (array, index) => (array[2 * index] << 8) | array[2 * index + 1];
  const sample = (row, index) =>
    depth === 16
      ? word(row, index)
      : (row[(index * depth) >> 3] >> (8 - depth - ((index * depth) & 7))) & most;

  function at(x, y) {
    if (x < 0 || y < 0 || x >= width || y >= height) return undefined;
    const pass = passes.find(({ left, top, across, down }) => x % across === left && y % down === top);
    const row = pass.rows[Math.floor(y / pass.down)];
    const stored = Array.from({ length: channels }, (_, c) =>
      sample(row, Math.floor(x / pass.across) * channels + c),
    );
    if (colourType === 3)
      return [...palette.subarray(3 * stored[0], 3 * stored[0] + 3), clear?.[stored[0]] ?? 255];
    const levels = stored.map((level) => (level * full) / most);
    const keyed = clear && stored.every((level, c) => level === word(clear, c));
    const alpha = channels % 2 === 0 ? levels.pop() : keyed ? 0 : full;
    return [levels[0], levels[1] ?? levels[0], levels[2] ?? levels[0], alpha];
  }
  return { full, at };
}
