// The screen on which a user names trees and shows leaves of each.
import { html, noChange, nothing } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { repeat } from "lit-html/directives/repeat.js";
import { Camera, Images, NotebookPen, Plus, Trash2, TriangleAlert, X } from "lucide-static";
import { drawing, fileButton, openLiveScreen } from "../species/parts.js";
import { confirmDialog, openDialog } from "../ui/dialog.js";
import { icon, iconButton } from "../ui/icon.js";
import { warning } from "../ui/notice.js";
import { toast } from "../ui/toast.js";
import { addFromNotebook, addPhotos, isBlank } from "./learning.js";
import { unpack, updateFile, usePack } from "./packs.js";
import { changePack, editPack, findPack, newTree, storePack, withTree } from "./store.js";
import "./teach.css";

/** @typedef {import("./store.js").Tree} Tree */
/** @typedef {import("./store.js").TaughtLeaf} TaughtLeaf */
/** @typedef {import("./store.js").Pack} Pack */

const ENOUGH_LEAVES = 5;

/** From the first tap until the screen closes, so that a double tap starts one pack. */
let isOpen = false;

/** @param {string} [packId] Without it, a new pack is started. */
export async function openTeaching(packId = crypto.randomUUID()) {
  if (isOpen) return;
  isOpen = true;
  try {
    const blank = { id: packId, title: "My trees", species: 0, in_use: false, trees: [newTree()], release: VERSION };
    await storePack(packId, (pack) => pack ?? blank);
    if (!findPack(packId)?.trees) await unpack(packId);
  } catch (error) {
    isOpen = false;
    throw error;
  }
  openLiveScreen({
    title: "Teach your trees",
    render: (screen) => packForm(findPack(packId), screen),
    async onClose() {
      isOpen = false;
      await storePack(packId, (pack) => (pack?.species || !pack?.trees?.every(isBlank) ? pack : null));
      await updateFile(packId);
    },
  });
}

/** @type {(pack: Pack | undefined, screen: import("../ui/screens.js").Screen) => unknown} */
function packForm(pack, screen) {
  if (!pack?.trees) return html`<p>This pack was deleted.</p>`;
  const { id, trees } = pack;
  const fromNotebook = async () => {
    if (!(await addFromNotebook(id))) toast("The notebook has no new leaf with a confirmed species.");
  };
  const addTree = async () => {
    await changePack(id, ({ trees = [] }) => (trees.some(isBlank) ? {} : { trees: [...trees, newTree()] }));
    const blank = findPack(id)?.trees?.find(isBlank);
    /** @type {HTMLElement | null} */ (screen.element.querySelector(`[name="${blank?.id}"]`))?.focus();
  };
  const finish = async () => {
    await updateFile(id);
    const isUnnamed = findPack(id)?.trees?.some((tree) => tree.leaves.length && !(tree.label + tree.scientific).trim());
    if (isUnnamed) throw new Error("Give each tree a name first.");
    await usePack(id);
    screen.close();
  };
  const isReady = trees.some(({ leaves }) => leaves.length) && !trees.some(({ waiting }) => waiting?.length);
  return html`<p class="muted">One leaf to a photo, from several trees of each kind if you can.</p>
    ${field("Name of the pack", id, pack.title, (title) => editPack(id, () => ({ title: title || "My trees" })))}
    ${repeat(
      trees,
      (tree) => tree.id,
      (tree) => treeCard(id, tree),
    )}
    <div class="row">
      <button class="button small grow" @click=${addTree}>${icon(Plus)}Another tree</button>
      <button class="button small grow" @click=${fromNotebook}>${icon(NotebookPen)}From notebook</button>
    </div>
    <button class="button primary" ?disabled=${!isReady} @click=${finish}>Use these trees</button>`;
}

/**
 * Saved at each key. While it has the focus, nothing writes to it, however slow the disk is.
 * @type {(label: string, name: string, value: string, save: (text: string) => unknown) => unknown}
 */
const field = (label, name, value, save) =>
  html`<label class="field">${label}<input name=${name} maxlength="120" autocomplete="off"
    .value=${document.activeElement?.getAttribute("name") === name ? noChange : live(value)}
    @input=${(/** @type {{target: HTMLInputElement}} */ { target }) => save(target.value.trim())} /></label>`;

/** @type {(packId: string, tree: Tree) => unknown} */
function treeCard(packId, { id, label, scientific, common, leaves, waiting = [], problems = [] }) {
  /** @param {Partial<Tree>} patch */
  const rename = (patch) => editPack(packId, (pack) => withTree(pack, id, () => patch));
  /** @param {File[]} files */
  const add = (files) => addPhotos(packId, id, files);
  const remove = async () => {
    const question = { title: `Remove ${label || "this tree"}?`, text: "Its leaves go with it.", action: "Remove" };
    if (leaves.length + waiting.length && !(await confirmDialog(question))) return;
    await editPack(packId, ({ trees = [], removed = [] }) => ({
      trees: trees.filter((tree) => tree.id !== id),
      removed: [...removed, ...[...leaves, ...waiting].map((each) => each.id)],
    }));
  };
  const dismiss = () => changePack(packId, (pack) => withTree(pack, id, () => ({ problems: [] })));
  const lacking = ENOUGH_LEAVES - leaves.length;
  const count = lacking > 0 ? `Add ${lacking} ${leaves.length ? "more" : "leaves"}` : `${leaves.length} leaves`;
  return html`<section class="card stack" data-testid="tree" aria-label=${label || "New tree"}>
    <div class="row tree-name">
      ${field("Tree", id, label, (text) => rename({ label: text }))}${iconButton(Trash2, "Remove this tree", remove)}
    </div>
    ${common === undefined ? nothing : field("Everyday name", `${id}/common`, common, (text) => rename({ common: text }))}
    ${field("Scientific name (optional)", `${id}/scientific`, scientific, (text) => rename({ scientific: text }))}
    ${leaves.length ? html`<div class="row">${leaves.map((leaf, index) => leafButton(packId, id, leaf, index))}</div>` : nothing}
    ${problems.length ? html`<div class="row tree-problems"><div class="grow stack">${problems.map(warning)}</div>${iconButton(X, "Dismiss", dismiss)}</div>` : nothing}
    <div class="row">
      <span class="muted grow" role="status">${waiting.length ? `Learning ${waiting.length}…` : count}</span>
      ${fileButton([icon(Camera), "Take"], { accept: "image/*", capture: "environment" }, add)}
      ${fileButton([icon(Images), "Choose"], { accept: "image/*,.heic,.heif", multiple: true }, add)}
    </div>
  </section>`;
}

/** @type {(packId: string, treeId: string, leaf: TaughtLeaf, index: number) => unknown} */
function leafButton(packId, treeId, leaf, index) {
  const remove = () =>
    editPack(packId, (pack) => ({
      ...withTree(pack, treeId, ({ leaves }) => ({ leaves: leaves.filter(({ id }) => id !== leaf.id) })),
      removed: [...(pack.removed ?? []), leaf.id],
    }));
  const show = () =>
    openDialog({
      title: `Leaf ${index + 1}`,
      render: (dialog) => html`${drawing(leaf.drawing, "The outline that was learnt", "large")}
        ${leaf.doubt ? warning(leaf.doubt) : html`<p>Remove it if this is not the leaf's outline.</p>`}
        <div class="row">
          <button class="button grow" @click=${dialog.close}>Keep</button>
          <button class="button primary grow" @click=${() => remove().then(dialog.close)}>Remove</button>
        </div>`,
    });
  return html`<button class="taught-leaf" aria-label="Leaf ${index + 1}${leaf.doubt ? ", which is doubtful" : ""}" @click=${show}>
    ${drawing(leaf.drawing, "")}${leaf.doubt ? icon(TriangleAlert) : nothing}
  </button>`;
}
