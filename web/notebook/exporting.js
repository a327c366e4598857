// Records to files: the tables, and the ZIP that is also the backup. Python makes the files in it.
/// <reference lib="es2024.arraybuffer" />

import { python } from "../python/client.js";
import { fileName } from "../ui/save.js";
import { readStored } from "./lookup.js";

/** @typedef {import("./database.js").LeafRecord} LeafRecord */

/**
 * @typedef {object} Export
 * @property {LeafRecord[]} records
 * @property {import("./database.js").Collection[]} collections
 * @property {boolean} withLocation
 * @property {(done: number) => void} onProgress It may throw, to cancel.
 */

const SPILL_BYTES = 2 ** 21;

/**
 * @param {Export} job
 * @param {"leaves.csv" | "leaves.xlsx"} name
 */
export async function tableFile(job, name) {
  const key = await start(job);
  for (const [done, record] of job.records.entries()) {
    job.onProgress(done);
    await add({ job: key, ...outgoing(record, await readStored("figures", record.id), job) });
  }
  return new Blob([await python.finish_table({ job: key, name })]);
}

/**
 * @param {Export} job
 * @param {import("./restoring.js").BackupPack[]} packs
 */
export async function backupFile(job, packs) {
  const [key, zip, names] = [await start(job), new Spool(), photoNames(job)];
  for (const [done, record] of job.records.entries()) {
    job.onProgress(done);
    const [photo, thumbnail] = [await readStored("photos", record.id), await readStored("thumbnails", record.id)];
    const pictures = { name: names[record.id], photo: new Uint8Array(photo), thumbnail: new Uint8Array(thumbnail) };
    zip.add(await add({ job: key, ...outgoing(record, await readStored("analyses", record.id), job), ...pictures }));
  }
  /** @param {boolean} isInBin */
  const listed = (isInBin) =>
    Object.fromEntries(job.records.filter(({ deleted }) => deleted === isInBin).map(({ id }) => [id, names[id]]));
  const packName = (/** @type {number} */ at) => `packs/${at + 1} ${fileName(packs[at].title)}.leafpack`;
  const contents = {
    collections: job.collections.map(({ id, name, next_id, changed_at, erased }) => ({
      id,
      name,
      next_id,
      changed_at,
      erased,
    })),
    photos: listed(false),
    bin: listed(true),
    packs: packs.map(({ bytes, ...pack }, at) => ({ ...pack, file: packName(at) })),
  };
  const files = Object.fromEntries(packs.map(({ bytes }, at) => [packName(at), bytes]));
  zip.add(await python.finish_backup({ job: key, contents, files }));
  return zip.blob();
}

/**
 * Starts an export in Python, and gives its key.
 * @param {Export} job
 */
async function start({ withLocation }) {
  const key = crypto.randomUUID();
  await python.start_export({ job: key, with_location: withLocation });
  return key;
}

/** @param {import("../python/client.js").Keywords["export_record"]} keywords Its bytes are freed. */
const add = (keywords) => python.export_record(keywords).finally(() => Object.values(keywords).forEach(free));

/**
 * @param {LeafRecord} record
 * @param {string} analysis
 * @param {Export} job
 */
function outgoing({ order, summary, backed_up, ...record }, analysis, { collections }) {
  if (!analysis) throw new Error(`${record.sample_id} was deleted for good meanwhile. Export again.`);
  const collection = collections.find(({ id }) => id === record.collection_id)?.name;
  return { record: { ...record, collection }, analysis: new TextEncoder().encode(analysis) };
}

/**
 * Gives bytes' memory back at once, where the browser can. Its collector would let 60 MB gather first.
 * @param {unknown} value
 */
function free(value) {
  if (value instanceof Uint8Array) /** @type {ArrayBuffer} */ (value.buffer).transfer?.(0);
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

/** Bytes handed on to Blobs as they come, which browsers keep outside the page's memory. */
class Spool {
  /** @type {Blob[]} */
  #blobs = [];
  #buffer = new Uint8Array(SPILL_BYTES);
  #length = 0;

  /** @param {Uint8Array} bytes They are freed. */
  add(bytes) {
    for (let rest = bytes; rest.length > 0; ) {
      const fitting = rest.subarray(0, SPILL_BYTES - this.#length);
      this.#buffer.set(fitting, this.#length);
      this.#length += fitting.length;
      rest = rest.subarray(fitting.length);
      if (this.#length === SPILL_BYTES) this.#spill();
    }
    free(bytes);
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
