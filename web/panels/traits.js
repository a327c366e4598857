// The Size tab's figures, in three parts, each with its own drawing and its own corrections by touch.

import { html } from "lit-html";
import { addPanel, onPhotoOpened } from "../shell/registry.js";
import { icon } from "../ui/icon.js";
import { disease, rememberedPalette } from "./traits-disease.js";
import { eaten } from "./traits-eaten.js";
import { amount } from "./traits-figures.js";
import { size } from "./traits-size.js";
import "./traits.css";

/** @typedef {import("../types.js").View} View */
/** @typedef {{name: string, icon: string, tool: (view: View) => import("../types.js").Tool}} Mode */
/**
 * @typedef {object} Part
 * @property {string} name
 * @property {Mode[]} modes
 * @property {(view: View, tools: unknown) => unknown} render
 * @property {(view: View, isCorrecting: boolean) => unknown} draw
 */

const PARTS = [size, eaten, disease];

/** It outlasts the photo, as the tab does. */
let part = size;
/** @type {Mode | undefined} */
let mode;

onPhotoOpened(() => {
  mode = undefined;
});

addPanel({
  tab: "measure",
  stage: "traits",
  summary: ({ leaf }) => (leaf.area_cm2 === null ? "No scale" : amount(leaf, "area", "cm2")),
  defaults: rememberedPalette,

  render(view) {
    /** @type {(nextPart: Part, nextMode?: Mode) => () => void} */
    const choose = (nextPart, nextMode) => () => {
      [part, mode] = [nextPart, nextMode === mode ? undefined : nextMode];
      view.redraw();
    };
    const tools = html`<div class="tools" role="group" aria-label="Correct the measurements">
      ${part.modes.map(
        (each) => html`<button class="button" aria-pressed=${each === mode} @click=${choose(part, each)}>
          ${icon(each.icon)}${each.name}</button>`,
      )}
    </div>`;
    return html`<div class="segmented" role="group" aria-label="What to show">
        ${PARTS.map((each) => html`<button aria-pressed=${each === part} @click=${choose(each)}>${each.name}</button>`)}
      </div>
      ${part.render(view, tools)}`;
  },

  draw: (view) => part.draw(view, Boolean(mode)),
  tool: (view) => mode?.tool(view),
});
