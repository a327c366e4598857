// What the shortlist, the list of species and the teaching screen all show.
import { html, nothing } from "lit-html";
import { library } from "../teach/store.js";
import { openScreen } from "../ui/screens.js";
import "./species.css";

/** @typedef {{name: string, common_name?: string | null}} Named */

export const NOT_FOR_EATING = "A shortlist is no ground for eating anything.";

/**
 * @param {string | undefined} path From `export.species_display`.
 * @param {string} label Empty where the text beside it says it all.
 * @param {string} [kind]
 */
export const drawing = (path, label, kind = "") =>
  html`<svg class="leaf-drawing ${kind}" viewBox="-8 -8 416 416" role=${label ? "img" : "none"} aria-label=${label || nothing}>
    <path d=${path ?? ""} />
  </svg>`;

/** @param {Named} species */
export function everydayName({ name, common_name }) {
  const text = common_name ?? name;
  return text[0].toLocaleUpperCase() + text.slice(1);
}

/** @param {Named} species */
export const names = (species) =>
  html`<span class="species-names grow">
    <strong>${everydayName(species)}</strong>
    ${species.common_name ? html`<i class="muted" translate="no">${species.name}</i>` : nothing}
  </span>`;

/**
 * A button that asks for files.
 * @param {unknown} content
 * @param {{accept?: string, multiple?: boolean, capture?: string}} options
 * @param {(files: File[]) => unknown} receive
 */
export const fileButton = (content, { accept, multiple = false, capture }, receive) =>
  html`<label class="button small file-button">${content}<input type="file" class="visually-hidden"
    accept=${accept ?? nothing} capture=${capture ?? nothing} ?multiple=${multiple}
    @change=${(/** @type {{target: HTMLInputElement}} */ { target }) => {
      const files = [...(target.files ?? [])];
      target.value = ""; // or the same file could not be chosen again
      return files.length && receive(files);
    }} /></label>`;

/**
 * A screen that follows the stored packs.
 * @param {import("../ui/screens.js").ScreenContent} content
 */
export function openLiveScreen(content) {
  const screen = openScreen({
    ...content,
    onClose() {
      library.removeEventListener("change", screen.redraw);
      content.onClose?.();
    },
  });
  library.addEventListener("change", screen.redraw);
  return screen;
}
