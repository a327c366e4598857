// The species screen: the packs on this device, and the species of those in use.

import { html, nothing } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { until } from "lit-html/directives/until.js";
import { FileInput, GraduationCap, Pencil, Share2, Trash2 } from "lucide-static";
import { python } from "../python/client.js";
import { confirmDialog } from "../ui/dialog.js";
import { icon, iconButton } from "../ui/icon.js";
import { failure } from "../ui/notice.js";
import { fileName, saveFile } from "../ui/save.js";
import { toast } from "../ui/toast.js";
import { drawing, everydayName, fileButton, NOT_FOR_EATING, names, openLiveScreen } from "./parts.js";
import { changePack, isBuiltIn, library, packsInUse, readFile } from "./store.js";
import { openTeaching } from "./teaching.js";

/** @typedef {import("./store.js").Pack} Pack */
/** @typedef {import("./parts.js").Named & {build: string, drawing: string, isTaught: boolean}} Entry */

const LARGEST_FILE = 100e6;

/** @type {Promise<Entry[]> | undefined} */
let entries;
library.addEventListener("use", () => {
  entries = undefined;
});

export function openSpeciesList() {
  let search = "";
  openLiveScreen({
    title: "Species",
    render(screen) {
      entries ??= readEntries();
      /** @param {Error} error */
      const failed = (error) => {
        entries = undefined;
        return failure(error.message);
      };
      return html`<h2 class="caption">Name leaves from</h2>
        <ul class="list">${library.packs.map(packRow)}</ul>
        <div class="row">
          <button class="button small grow" @click=${() => openTeaching(crypto.randomUUID())}>
            ${icon(GraduationCap)}Teach your trees
          </button>
          ${fileButton([icon(FileInput), "Import a pack"], {}, ([file]) => importPack(file))}
        </div>
        <input type="search" aria-label="Find a species" placeholder="Find a species"
          @input=${(/** @type {{target: HTMLInputElement}} */ { target }) => {
            search = target.value;
            screen.redraw();
          }} />
        ${until(
          entries.then((all) => matching(all, search), failed),
          html`<p class="muted" role="status">Loading the species…</p>`,
        )}
        <p class="muted species-note">
          ${NOT_FOR_EATING} The built-in species were learnt from the Leafsnap photos (Kumar et al. 2012) and Kew's leaf
          silhouettes (Mallah, Cope and Orwell 2013), both released for research.
        </p>`;
    },
  });
}

async function readEntries() {
  /** @type {Map<string, Entry>} */
  const byName = new Map();
  for (const pack of packsInUse()) {
    const { species } = await python.catalogue(isBuiltIn(pack) ? {} : { pack: await readFile(pack.id) });
    for (const entry of species) byName.set(entry.name, { ...entry, isTaught: !isBuiltIn(pack) });
  }
  return [...byName.values()].sort((a, b) => Number(b.isTaught) - Number(a.isTaught) || a.name.localeCompare(b.name));
}

/** @type {(all: Entry[], search: string) => unknown} */
function matching(all, search) {
  const words = search.toLocaleLowerCase().split(/\s+/);
  const found = all.filter((entry) => {
    const text = `${entry.name} ${everydayName(entry)} ${entry.build}`.toLocaleLowerCase();
    return words.every((word) => text.includes(word));
  });
  if (found.length === 0) return html`<p class="muted" role="status">No species in use matches. You can teach it.</p>`;
  return html`<ul class="species-grid" data-testid="species-list">
    ${found.map((entry) => html`<li class="card">${drawing(entry.drawing, "")}${names(entry)}<small class="muted">${entry.build}</small></li>`)}
  </ul>`;
}

/** @param {Pack} pack */
function packRow(pack) {
  const inUse = packsInUse();
  const isTicked = inUse.includes(pack);
  /** @param {{target: HTMLInputElement}} event */
  const tick = async ({ target: { checked } }) => {
    // The built-in species may be in use only as a stand-in, and must not drop out unasked.
    for (const other of inUse) if (!other.in_use) await changePack(other.id, (old) => ({ ...old, in_use: true }));
    await changePack(pack.id, (old) => ({ ...old, in_use: checked }));
  };
  return html`<li class="pack-row">
    <label class="grow">
      <input type="checkbox" .checked=${live(isTicked)} @change=${tick}
        ?disabled=${pack.species === 0 || (isTicked && inUse.length === 1)} />
      <span class="species-names">
        <strong>${pack.title}</strong>
        <small class="muted">${pack.species} species${isBuiltIn(pack) ? ", built in" : ""}${pack.outdated ? ", unfinished" : ""}</small>
      </span>
    </label>
    ${pack.trees ? iconButton(Pencil, `Edit ${pack.title}`, () => openTeaching(pack.id)) : nothing}
    ${
      isBuiltIn(pack)
        ? nothing
        : [
            iconButton(Share2, `Share ${pack.title}`, () => share(pack), pack.species === 0),
            iconButton(Trash2, `Delete ${pack.title}`, () => remove(pack)),
          ]
    }
  </li>`;
}

/** @param {File} file */
async function importPack(file) {
  try {
    if (file.size > LARGEST_FILE) throw new Error("This file is too large for a species pack.");
    const bytes = new Uint8Array(await file.arrayBuffer());
    const { title, species } = await python.catalogue({ pack: bytes });
    // Named by its contents, so that importing it twice keeps one.
    const id = new Uint32Array(await crypto.subtle.digest("SHA-256", bytes)).join("-");
    await changePack(id, () => ({ id, title: title || file.name, species: species.length, in_use: true }), {
      [id]: bytes,
    });
    navigator.storage?.persist?.();
  } catch (error) {
    toast(`${file.name}: ${/** @type {Error} */ (error).message}`);
  }
}

/** @param {Pack} pack */
async function share({ id, title }) {
  const file = new File([await readFile(id)], `${fileName(title)}.leafpack`, { type: "application/octet-stream" });
  await saveFile(file, { share: true });
}

/** @param {Pack} pack */
async function remove({ id, title, trees }) {
  const text = trees
    ? "The leaves that you taught go with it. Share it first to keep a copy."
    : "You can import it again.";
  if (await confirmDialog({ title: `Delete ${title}?`, text, action: "Delete" })) await changePack(id, () => null);
}
