// The choice between leafseg's own method and Soares and Jacobs's, with the steps of theirs on the photo.
import { html, nothing, svg } from "lit-html";

/** @typedef {import("../types.js").View} View */
/** @typedef {Parameters<import("../python/core.js").Bridge["method_step"]>[0]["step"]} Step */

const METHODS = /** @type {const} */ ([
  ["networks", "leafseg"],
  ["soares-jacobs", "Soares and Jacobs"],
]);
/** @type {[Step, string, string][]} */
const STEPS = [
  ["lighting", "Light", "The paper is made evenly white. This step is our addition."],
  ["em", "EM", "EM fits two Gaussians to saturation and value. White is likely to be leaf."],
  ["cut", "Cut", "A graph cut weighs that against the photo's edges."],
  ["clean-up", "Keep", "Pieces along the frame are dropped, and the largest of the rest is the leaf."],
];

/** @type {{step: Step, url: string} | undefined} */
let shown;

export function hideStep() {
  if (shown) URL.revokeObjectURL(shown.url);
  shown = undefined;
}

/**
 * @param {View} view
 * @param {Step} step
 */
async function toggleStep(view, step) {
  const picture = shown?.step === step ? undefined : await view.session.python.method_step({ step });
  hideStep();
  if (picture) shown = { step, url: URL.createObjectURL(new Blob([picture], { type: "image/png" })) };
  view.redraw();
}

/** @param {View} view */
export function methodChoice(view) {
  const chosen = view.edits.method ?? "networks";
  /** @param {typeof chosen} method */
  const choose = (method) => {
    hideStep();
    view.edit({ method });
  };
  const steps = () => html`<div class="segmented" role="group" aria-label="Show a step">
      ${STEPS.map(
        ([step, name]) =>
          html`<button aria-pressed=${step === shown?.step} @click=${() => toggleStep(view, step)}>${name}</button>`,
      )}
    </div>
    <p class="muted" role="status">
      ${STEPS.find(([step]) => step === shown?.step)?.[2] ?? "Their method of 2013 finds one leaf on light paper. Tap a step to see it."}
    </p>`;
  return html`<details ?open=${chosen !== "networks"}><summary>Method</summary>
    <div class="stack">
      <div class="segmented" role="group" aria-label="Method">
        ${METHODS.map(
          ([method, name]) =>
            html`<button aria-pressed=${method === chosen} @click=${() => choose(method)}>${name}</button>`,
        )}
      </div>
      ${chosen === "networks" ? nothing : steps()}
    </div>
  </details>`;
}

/** @param {View} view */
export const drawStep = ({ result, edits }) =>
  shown && edits.method === "soares-jacobs"
    ? svg`<image href=${shown.url} width=${result.width} height=${result.height} preserveAspectRatio="none" data-testid="method-step" />`
    : nothing;
