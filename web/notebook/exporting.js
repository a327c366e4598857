// Records to files: the tables, and the ZIP that is also the backup. Python makes every file in it but the JSON.
import { callPython } from "../python/client.js";
import { BlobReader, FORMAT, INDEX, Uint8ArrayReader, VERSION, ZipReader, ZipWriter } from "./backup-format.js";
import { readAnalysis, readPhoto, readThumbnail } from "./lookup.js";

/** @typedef {import("./database.js").LeafRecord} LeafRecord */

/**
 * @typedef {object} Export
 * @property {LeafRecord[]} records
 * @property {import("./database.js").Collection[]} collections
 * @property {boolean} withLocation
 * @property {(done: number) => void} onProgress It may throw, to cancel.
 */

const SPILL_BYTES = 2 ** 23;

/**
 * @param {Export} job
 * @param {"leaves.csv" | "leaves.xlsx"} name
 */
export async function tableFile(job, name) {
  const lines = new Spool();
  for (const [done, record] of job.records.entries()) {
    job.onProgress(done);
    lines.add(tableLine(await entryOf(record, job)));
  }
  return /** @type {Blob} */ ((await spreadsheets(lines)).get(name));
}

/** @param {Export} job */
export async function backupFile(job) {
  const [output, lines] = [new Spool(), new Spool()];
  const zip = new ZipWriter(new WritableStream({ write: (chunk) => output.add(chunk) }));
  /** @type {(name: string, bytes: Uint8Array) => Promise<unknown>} */
  const addPicture = (name, bytes) => zip.add(name, new Uint8ArrayReader(bytes), { level: 0 });
  /** @type {(name: string, text: string) => Promise<unknown>} */
  const addText = (name, text) => zip.add(name, new Uint8ArrayReader(new TextEncoder().encode(text)));

  const photos = photoNames(job);
  const used = job.collections.filter(({ id }) => job.records.some((record) => record.collection_id === id));
  const collections = used.map(({ id, name, next_id }) => ({ id, name, next_id }));
  await addText(INDEX, JSON.stringify({ format: FORMAT, version: VERSION, collections, photos }, null, 1));

  for (const [done, record] of job.records.entries()) {
    job.onProgress(done);
    const [name, entry] = [photos[record.id], await entryOf(record, job)];
    const file = new Uint8Array(await (await readPhoto(record)).arrayBuffer());
    await addText(`records/${record.id}.json`, JSON.stringify(entry));
    await addPicture(
      `photos/${name}`,
      job.withLocation ? file : await callPython("export.location.without_location", { file }),
    );
    const thumbnail = await readThumbnail(record.id);
    if (thumbnail) await addPicture(`records/${record.id}.jpg`, new Uint8Array(thumbnail));
    if (entry.result) {
      const { result } = entry;
      await addPicture(`masks/${name}.mask.png`, await callPython("export.png.mask_png", { result }));
      await addText(`outlines/${name}.outline.svg`, await callPython("export.svg.outline_svg", { result }));
    }
    lines.add(tableLine({ ...entry, file: name }));
  }
  for (const [name, table] of await spreadsheets(lines)) await zip.add(name, new BlobReader(table));
  await zip.close();
  return output.blob();
}

/**
 * A record as a backup holds it, and as `export.tables` takes it.
 * @param {LeafRecord} record
 * @param {Export} job
 */
async function entryOf({ order, summary, backed_up, ...record }, { collections, withLocation }) {
  const collection = collections.find(({ id }) => id === record.collection_id)?.name;
  // With no time of change, the missing place will not erase the place that a notebook has.
  const hidden = withLocation ? {} : { location: null, changed: { ...record.changed, location: undefined } };
  return { ...record, ...hidden, collection, ...(await readAnalysis(record.id)) };
}

/**
 * The entry without its lists of points, which are most of it and no part of any table.
 * @param {{result: unknown, [key: string]: unknown}} entry
 */
function tableLine(entry) {
  const line = { ...entry, edits: undefined, error: entry.result ? null : "Not analysed yet." };
  const text = JSON.stringify(line, (_, value) =>
    Array.isArray(value) && Array.isArray(value[0]) ? undefined : value,
  );
  return new TextEncoder().encode(`${text}\n`);
}

/** @param {Spool} lines */
async function spreadsheets(lines) {
  const entries = new Uint8Array(await lines.blob().arrayBuffer());
  const zip = new ZipReader(new Uint8ArrayReader(await callPython("export.spreadsheets.zipped", { entries })));
  /** @type {Map<string, Blob>} */
  const files = new Map();
  for (const entry of await zip.getEntries()) {
    if (!entry.directory) files.set(entry.filename, new Blob([await entry.arrayBuffer()]));
  }
  return files;
}

/**
 * "Collection/id.jpg" for each record, made unique even where names ignore case.
 * @param {Export} job
 */
function photoNames({ records, collections }) {
  const folders = new Map(collections.map(({ id, name }) => [id, fileName(name)]));
  const taken = new Set();
  return Object.fromEntries(
    records.map(({ id, collection_id, sample_id, file }) => {
      const [stem, suffix] = [
        `${folders.get(collection_id)}/${fileName(sample_id)}`,
        file.match(/\.\w{3,4}$/)?.[0] ?? "",
      ];
      let name = stem + suffix;
      for (let copy = 2; taken.has(name.toLowerCase()); copy++) name = `${stem} (${copy})${suffix}`;
      taken.add(name.toLowerCase());
      return [id, name];
    }),
  );
}

/**
 * The user's text as a name that Windows, macOS and Linux all take.
 * @param {string} text
 */
export function fileName(text) {
  const name = [...text.normalize("NFC")]
    .slice(0, 48)
    .join("")
    .replace(/[\p{Cc}\p{Cs}<>:"/\\|?*]|^[. ]|[. ]$/gu, "_");
  return /^(con|prn|aux|nul|com\d|lpt\d)?(\.|$)/i.test(name) ? `_${name}` : name;
}

/** Bytes handed on to Blobs as they come, which browsers keep outside the page's memory. */
class Spool {
  /** @type {Blob[]} */
  #blobs = [];
  #buffer = new Uint8Array(SPILL_BYTES);
  #length = 0;

  /** @param {Uint8Array} bytes */
  add(bytes) {
    for (let rest = bytes; rest.length > 0; ) {
      const fitting = rest.subarray(0, SPILL_BYTES - this.#length);
      this.#buffer.set(fitting, this.#length);
      this.#length += fitting.length;
      rest = rest.subarray(fitting.length);
      if (this.#length === SPILL_BYTES) this.#spill();
    }
  }

  blob() {
    this.#spill();
    return new Blob(this.#blobs);
  }

  #spill() {
    this.#blobs.push(new Blob([this.#buffer.subarray(0, this.#length)]));
    this.#length = 0;
  }
}
