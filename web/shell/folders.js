// The photos in a folder that was opened or dropped. Each is named by its path within that folder.
import { toast } from "../ui/toast.js";

const NAMES_SHOWN = 5;
// Browsers give no type to a camera's raw files. They go on, so that the queue names them with the reason.
const MAY_BE_PICTURE = /^(image\/.*|application\/(pdf|octet-stream)|)$/;

/** @param {File[]} files From an input that chooses a folder. */
export const photosOfFolder = (files) =>
  photosAmong(files.map((file) => ({ file, path: file.webkitRelativePath.split("/").slice(1) })));

/**
 * Call it during the event, after which the browser withholds the items.
 * @param {DataTransfer} dropped
 */
export async function droppedPhotos({ items, files }) {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return [...files];
  const found = (await Promise.all(entries.map(filesUnder))).flat();
  return photosAmong(found.map(({ file, path }) => ({ file, path: path.slice(entries.length === 1 ? 1 : 0) })));
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<{file: File, path: string[]}[]>}
 */
async function filesUnder(entry) {
  if (entry.isFile) {
    const file = await new Promise((give, refuse) => /** @type {FileSystemFileEntry} */ (entry).file(give, refuse));
    return [{ file, path: entry.fullPath.split("/").slice(1) }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} At most a hundred at a time. */
    const children = await new Promise((give, refuse) => reader.readEntries(give, refuse));
    if (children.length === 0) return found.flat();
    found.push(...(await Promise.all(children.map(filesUnder))));
  }
}

/**
 * Leaves out hidden files and the command's results, and says which others are no pictures.
 * @param {{file: File, path: string[]}[]} found
 */
function photosAmong(found) {
  const isResult = new RegExp(`^(${RESULT_FILES})$`);
  const files = found
    .filter(({ file, path }) => !path.some((part) => part.startsWith(".")) && !isResult.test(file.name))
    .map(({ file, path }) => new File([file], path.join("/"), { type: file.type, lastModified: file.lastModified }));
  const others = files.filter(({ type }) => !MAY_BE_PICTURE.test(type)).map(({ name }) => name);
  const more = others.length > NAMES_SHOWN ? ` and ${others.length - NAMES_SHOWN} more` : "";
  if (others.length === files.length) toast("That folder has no pictures.");
  else if (others.length) toast(`Left out, as no pictures: ${others.slice(0, NAMES_SHOWN).join(", ")}${more}.`);
  return files.filter(({ type }) => MAY_BE_PICTURE.test(type));
}
