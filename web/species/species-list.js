// The species screen: the packs on this device, and the species of those in use.

import { html, nothing } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { until } from "lit-html/directives/until.js";
import { FileInput, GraduationCap, Pencil, Share2, Trash2 } from "lucide-static";
import { folded } from "../notebook/lookup.js";
import { python } from "../python/client.js";
import { importPack, tickPack, updateFile } from "../teach/packs.js";
import { isBuiltIn, library, packsInUse, readFile, storePack } from "../teach/store.js";
import { openTeaching } from "../teach/teaching.js";
import { confirmDialog, openDialog } from "../ui/dialog.js";
import { icon, iconButton } from "../ui/icon.js";
import { failure } from "../ui/notice.js";
import { fileName, saveFile } from "../ui/save.js";
import { toast } from "../ui/toast.js";
import { openCard } from "./card.js";
import { language, regionChoice, usualRegion } from "./locale.js";
import { drawing, fileButton, NOT_FOR_EATING, names, openLiveScreen } from "./parts.js";

/** @typedef {import("../teach/store.js").Pack} Pack */
/** @typedef {import("../python/core.js").SpeciesEntry & {isTaught: boolean}} Entry */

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
          <button class="button small grow" @click=${() => openTeaching()}>${icon(GraduationCap)}Teach your trees</button>
          ${fileButton([icon(FileInput), "Import a pack"], {}, ([file]) => receive(file))}
        </div>
        <div class="row species-search">
          <input class="grow" type="search" aria-label="Find a species" placeholder="Find a species"
            @input=${(/** @type {{target: HTMLInputElement}} */ { target }) => {
              search = target.value;
              screen.redraw();
            }} />
          ${packsInUse().some(isBuiltIn) ? regionChoice(usualRegion(), screen.redraw) : nothing}
        </div>
        ${until(
          entries.then((all) => matching(all, search), failed),
          html`<p class="muted" role="status">Loading the species…</p>`,
        )}
        <p class="muted species-note">
          ${NOT_FOR_EATING} The built-in species were learnt from the photos of Leafsnap (Kumar et al. 2012), ImageCLEF
          2011 (Pl@ntNet and Tela Botanica) and others, which Help lists under Licences and credits.
        </p>`;
    },
  });
}

async function readEntries() {
  /** @type {Map<string, Entry>} */
  const byName = new Map();
  for (const pack of packsInUse()) {
    const file = isBuiltIn(pack) ? null : await readFile(pack.id);
    const { species } = await python.catalogue({ pack: file, language: language() });
    for (const entry of species) byName.set(entry.name, { ...entry, isTaught: !isBuiltIn(pack) });
  }
  return [...byName.values()].sort((a, b) => Number(b.isTaught) - Number(a.isTaught) || a.name.localeCompare(b.name));
}

/** @type {(all: Entry[], search: string) => unknown} */
function matching(all, search) {
  const [words, region] = [folded(search).split(/\s+/), usualRegion()];
  const found = all.filter(({ name, label, common_name, other_names, build }) => {
    const text = folded([name, label, common_name, ...other_names, build].join(" "));
    return words.every((word) => text.includes(word));
  });
  const here = found.filter((entry) => entry.isTaught || !region || entry.regions.includes(region));
  const elsewhere = found.length > here.length ? `${found.length - here.length} more in other regions.` : "";
  return html`<p class="muted" role="status">
      ${here.length ? `${here.length} species.` : "No species in use matches. You can teach it."} ${elsewhere}
    </p>
    <ul class="species-grid" data-testid="species-list">
      ${here.map(
        (entry) => html`<li><button class="card" @click=${() => openCard(entry)}>
          ${drawing(entry.drawing, "")}${names(entry)}<small class="muted">${entry.build}</small>
        </button></li>`,
      )}
    </ul>`;
}

/** @param {Pack} pack */
function packRow(pack) {
  const inUse = packsInUse();
  const isTicked = inUse.includes(pack);
  const trees = pack.trees ?? [];
  const waiting = trees.flatMap((tree) => tree.waiting ?? []).length;
  const leftOut = trees.flatMap((tree) => tree.problems ?? []).length;
  const notes = [
    `${pack.species} species`,
    isBuiltIn(pack) && "built in",
    waiting && `learning ${waiting}`,
    leftOut && `${leftOut} left out`,
  ];
  return html`<li class="pack-row">
    <label class="grow">
      <input type="checkbox" .checked=${live(isTicked)} ?disabled=${pack.species === 0 || (isTicked && inUse.length === 1)}
        @change=${(/** @type {{target: HTMLInputElement}} */ { target }) => tickPack(pack, target.checked)} />
      <span class="species-names"><strong>${pack.title}</strong><small class="muted">${notes.filter(Boolean).join(", ")}</small></span>
    </label>
    ${
      isBuiltIn(pack)
        ? nothing
        : [
            iconButton(Pencil, `Edit ${pack.title}`, () => openTeaching(pack.id)),
            iconButton(Share2, `Share ${pack.title}`, () => share(pack), pack.species === 0),
            iconButton(Trash2, `Delete ${pack.title}`, () => remove(pack)),
          ]
    }
  </li>`;
}

/** @param {File} file */
async function receive(file) {
  const outcome = await importPack(file, askToReplace).catch((error) => `${file.name}: ${error.message}`);
  if (outcome) toast(outcome);
}

/** @type {(old: Pack) => Promise<boolean | undefined>} */
const askToReplace = (old) =>
  new Promise((resolve) => {
    openDialog({
      title: `Replace ${old.title}?`,
      onClose: () => resolve(undefined),
      render(dialog) {
        /** @param {boolean} replaces */
        const answer = (replaces) => () => {
          resolve(replaces);
          dialog.close();
        };
        return html`<p>${old.trees ? "That pack was taught or edited on this device." : "That is another pack of the same name."}</p>
          <div class="row">
            <button class="button grow" @click=${answer(false)}>Keep both</button>
            <button class="button primary grow" @click=${answer(true)}>Replace</button>
          </div>`;
      },
    });
  });

/** @param {Pack} pack */
async function share({ id, title }) {
  await updateFile(id);
  const file = new File([await readFile(id)], `${fileName(title)}.leafpack`, { type: "application/octet-stream" });
  await saveFile(file, { share: true });
}

/** @param {Pack} pack */
async function remove({ id, title, trees }) {
  const text = trees
    ? "The leaves that you taught go with it. Share it first to keep a copy."
    : "You can import it again.";
  if (await confirmDialog({ title: `Delete ${title}?`, text, action: "Delete" })) await storePack(id, () => null);
}
