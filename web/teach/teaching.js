// The screen on which a user names trees and shows leaves of each.
import { html, nothing } from "lit-html";
import { repeat } from "lit-html/directives/repeat.js";
import { Camera, Images, NotebookPen, Plus, Trash2, TriangleAlert } from "lucide-static";
import { confirmDialog } from "../ui/dialog.js";
import { icon, iconButton } from "../ui/icon.js";
import { toast } from "../ui/toast.js";
import { changeTree, changeTrees, finishPack, learn, newTree, notebookLessons } from "./lessons.js";
import { drawing, fileButton, openLiveScreen } from "./parts.js";
import { changePack, library } from "./store.js";

/** @typedef {import("./store.js").Tree} Tree */
/** @typedef {import("./lessons.js").Lesson & {packId: string}} Waiting */

const ENOUGH_LEAVES = 5;

/** Photos go on being learnt when the screen is left. @type {Waiting[]} */
const waiting = [];

/** @param {string} id */
const stored = (id) => library.packs.find((pack) => pack.id === id);

/** @param {string} packId A new one starts a pack. */
export async function openTeaching(packId) {
  if (!stored(packId)) await changeTrees(packId, () => [newTree()]);
  openLiveScreen({
    title: "Teach your trees",
    onClose() {
      const isBlank = stored(packId)?.trees?.every(({ label, leaves }) => !label && !leaves.length);
      if (isBlank && !stored(packId)?.species && !waiting.length) changePack(packId, () => null);
    },
    render(screen) {
      const pack = stored(packId);
      if (!pack?.trees) return html`<p>This pack was deleted.</p>`;
      const fromNotebook = async () => {
        const lessons = await notebookLessons(pack);
        if (lessons.length === 0) toast("The notebook has no new leaf with a confirmed species.");
        await enqueue(packId, lessons);
      };
      const addTree = async () => {
        await changeTrees(packId, (trees) => [...trees, newTree()]);
        /** @type {HTMLElement} */ (screen.element.querySelector(".card:last-of-type input")).focus();
      };
      const finish = async () => {
        await changePack(packId, (same) => same); // a name that was still being typed is stored by then
        await finishPack(stored(packId) ?? pack);
        screen.close();
      };
      return html`<p class="muted">
          One leaf to a photo, from several trees of each kind if you can.
        </p>
        ${field("Name of the pack", pack.title, (title) => changePack(packId, (old) => ({ ...old, title: title || old.title, outdated: true })))}
        ${repeat(
          pack.trees,
          ({ id }) => id,
          (tree) => treeCard(packId, tree),
        )}
        <div class="row">
          <button class="button small grow" @click=${addTree}>
            ${icon(Plus)}Another tree
          </button>
          <button class="button small grow" ?disabled=${waiting.length > 0} @click=${fromNotebook}>
            ${icon(NotebookPen)}From notebook
          </button>
        </div>
        <button class="button primary" @click=${finish}
          ?disabled=${waiting.length > 0 || !pack.trees.some(({ leaves }) => leaves.length)}>Use these trees</button>`;
    },
  });
}

/** @type {(label: string, value: string, save: (text: string) => unknown) => unknown} */
const field = (label, value, save) =>
  html`<label class="field">${label}<input .value=${value} maxlength="120" autocomplete="off"
    @change=${(/** @type {{target: HTMLInputElement}} */ { target }) => save(target.value.trim())} /></label>`;

/** @type {(packId: string, tree: Tree) => unknown} */
function treeCard(packId, { id, label, scientific, leaves }) {
  /** @param {File[]} files */
  const add = (files) =>
    enqueue(
      packId,
      files.map((file) => ({ id: crypto.randomUUID(), treeId: id, fetch: async () => ({ file, edits: {} }) })),
    );
  const remove = async () => {
    const question = { title: `Remove ${label || "this tree"}?`, text: "Its leaves go with it.", action: "Remove" };
    if (leaves.length && !(await confirmDialog(question))) return;
    await changeTrees(packId, (trees) => trees.filter((tree) => tree.id !== id));
  };
  const pending = waiting.filter(({ treeId }) => treeId === id).length;
  const lacking = ENOUGH_LEAVES - leaves.length;
  const count = lacking > 0 ? `Add ${lacking} ${leaves.length ? "more" : "leaves"}` : `${leaves.length} leaves`;
  return html`<section class="card stack" data-testid="tree" aria-label=${label || "New tree"}>
    <div class="row tree-name">
      ${field("Tree", label, (text) => changeTree(packId, id, () => ({ label: text })))}
      ${iconButton(Trash2, "Remove this tree", remove)}
    </div>
    ${field("Scientific name (optional)", scientific, (text) => changeTree(packId, id, () => ({ scientific: text })))}
    ${leaves.length ? html`<div class="row">${leaves.map((leaf, index) => leafButton(packId, id, leaf, index))}</div>` : nothing}
    <div class="row">
      <span class="muted grow" role="status">${pending ? `Learning ${pending}…` : count}</span>
      ${fileButton([icon(Camera), "Take"], { accept: "image/*", capture: "environment" }, add)}
      ${fileButton([icon(Images), "Choose"], { accept: "image/*,.heic,.heif", multiple: true }, add)}
    </div>
  </section>`;
}

/** @type {(packId: string, treeId: string, leaf: import("./store.js").TaughtLeaf, index: number) => unknown} */
function leafButton(packId, treeId, leaf, index) {
  const remove = async () => {
    const text = leaf.doubt || "Remove it if this is not the leaf's outline.";
    if (!(await confirmDialog({ title: "Remove this leaf?", text, action: "Remove" }))) return;
    await changeTree(packId, treeId, ({ leaves }) => ({ leaves: leaves.filter(({ id }) => id !== leaf.id) }));
  };
  return html`<button class="taught-leaf" aria-label="Remove leaf ${index + 1}${leaf.doubt ? ", which is doubtful" : ""}" @click=${remove}>
    ${drawing(leaf.drawing, "")}${leaf.doubt ? icon(TriangleAlert) : nothing}
  </button>`;
}

/** @type {(packId: string, lessons: import("./lessons.js").Lesson[]) => Promise<void>} */
async function enqueue(packId, lessons) {
  const isRunning = waiting.length > 0;
  waiting.push(...lessons.map((lesson) => ({ ...lesson, packId })));
  library.dispatchEvent(new Event("change"));
  while (!isRunning && waiting.length > 0) {
    const [next] = waiting;
    if (stored(next.packId)) await learn(next.packId, next).catch((error) => toast(error.message));
    waiting.shift();
    library.dispatchEvent(new Event("change"));
  }
}
