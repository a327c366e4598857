// What writing and restoring a backup share. docs/formats.md describes the files; `desktop.backup` reads them too.
import { configure } from "@zip.js/zip.js/lib/zip-core-native.js";

export { BlobReader, Uint8ArrayReader, ZipReader, ZipWriter } from "@zip.js/zip.js/lib/zip-core-native.js";

export const FORMAT = "leafseg-notebook";
export const VERSION = 1;
export const INDEX = "notebook.json";

configure({ useWebWorkers: false }); // the browser's own compression streams are off the main thread already
