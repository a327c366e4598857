// The species' tab: how sure it is, and five candidates with their outlines and reasons.
import { html, nothing } from "lit-html";
import { until } from "lit-html/directives/until.js";
import { Check, ChevronDown, Trees, X } from "lucide-static";
import { addHomeLink, addPanel, onPhotoOpened } from "../shell/registry.js";
import { drawing, everydayName, NOT_FOR_EATING, names } from "../teach/parts.js";
import { openSpeciesList } from "../teach/species-list.js";
import { isBuiltIn, library, load, packsInUse } from "../teach/store.js";
import { icon } from "../ui/icon.js";
import "./species.css";

/** @typedef {import("../types.js").View} View */
/** @typedef {import("../types.js").Leaf} Leaf */
/** @typedef {import("../python/core.js").Candidate} Candidate */
/** @typedef {import("../python/core.js").Drawings} Drawings */

/** @type {WeakMap<Leaf, Promise<Drawings>>} */
const drawn = new WeakMap();
/** @type {WeakRef<import("../editor/session.js").Session> | undefined} */
let shown;

onPhotoOpened((session) => {
  shown = new WeakRef(session);
});
library.addEventListener("use", () => shown?.deref()?.refresh());
load(true).catch(() => {}); // where storage is forbidden, the built-in species still work

addHomeLink({ label: "Species", icon: Trees, open: openSpeciesList });

/** "Oak" where all the genus' candidates are called so, else the genus. @param {Leaf} leaf */
function genusName({ genus, species }) {
  const members = species.filter((/** @type {Candidate} */ one) => one.genus === genus);
  const [word, ...others] = new Set(members.map((/** @type {Candidate} */ one) => one.common_name?.split(" ").at(-1)));
  const isShared = word && others.length === 0 && members.length > 1;
  return everydayName({ name: String(genus), genus, common_name: isShared ? String(word) : null });
}

/** @type {(leaf: Leaf) => [title: string, advice: string]} */
function verdict(leaf) {
  switch (leaf.verdict) {
    case "species":
      return [
        `Probably ${leaf.species[0].common_name ?? leaf.species[0].name}`,
        "Tap a tree to check it against your leaf.",
      ];
    case "genus":
      return [`${genusName(leaf)}, but which?`, "The genus is clear and the species is not. Tap a tree to compare."];
    case "unsure":
      return ["Not sure", "Tap a tree to compare, or try another leaf."];
    default:
      return ["Not like any tree I know", "Check the outline. These are only the nearest."];
  }
}

/** @param {number} probability */
const percent = (probability) => (probability < 0.01 ? "<1%" : `${Math.min(99, Math.round(100 * probability))}%`);

/** @param {View} view */
function drawings({ session, leaf, leafIndex }) {
  const known = drawn.get(leaf) ?? session.python.species_drawings({ leaf: leafIndex }).catch(() => ({}));
  drawn.set(leaf, known);
  return known;
}

/** @type {(view: View, candidate: Candidate) => unknown} */
function candidateRow(view, candidate) {
  /** @param {Drawings} paths */
  const pair = ({ own, typical }) => [
    drawing(own, "Your leaf", "own"),
    drawing(typical?.[candidate.name], `Typical leaf of ${candidate.name}`),
  ];
  return html`<li><details class="candidate" data-testid="candidate">
    <summary>
      <span class="candidate-pair">${until(drawings(view).then(pair), pair({}))}</span>
      ${names(candidate)}<span class="candidate-chance">${percent(candidate.probability)}</span>${icon(ChevronDown)}
    </summary>
    <ul class="reasons">
      ${candidate.reasons.map((text, index) => {
        const agrees = candidate.reasons_agree[index];
        return html`<li class=${agrees ? "agrees" : "differs"}>
          ${icon(agrees ? Check : X)}<span class="visually-hidden">${agrees ? "Agrees:" : "Differs:"}</span><span>${text}</span>
        </li>`;
      })}
    </ul>
  </details></li>`;
}

/** @param {View} view */
function candidates(view) {
  /** @type {Candidate[]} */
  const all = view.leaf.species;
  const { genus } = view.leaf;
  /** @type {(caption: unknown, group: Candidate[]) => unknown} */
  const list = (caption, group) =>
    group.length
      ? html`<div>${caption}<ol class="list candidates">${group.map((one) => candidateRow(view, one))}</ol></div>`
      : nothing;
  const key = html`<div class="caption candidate-key" aria-hidden="true"><span>Yours</span><span>Typical</span></div>`;
  if (!genus) return list(key, all);
  return [
    list(
      [html`<h3 class="caption">Genus <i translate="no">${genus}</i></h3>`, key],
      all.filter((one) => one.genus === genus),
    ),
    list(
      html`<h3 class="caption">Other genera</h3>`,
      all.filter((one) => one.genus !== genus),
    ),
  ];
}

addPanel({
  tab: "species",
  stage: "species",

  summary({ leaf }) {
    if (leaf.verdict === "species") return everydayName(leaf.species[0]);
    if (leaf.verdict === "genus") return genusName(leaf);
    return leaf.verdict === "unsure" ? "Not sure" : "Unknown";
  },

  render(view) {
    const [title, advice] = verdict(view.leaf);
    const sources = packsInUse().map((pack) =>
      isBuiltIn(pack) ? `${pack.species} trees of the north-eastern United States` : pack.title,
    );
    return html`<div><h2 class="species-verdict" data-testid="verdict">${title}</h2><p class="muted species-note">${advice}</p></div>
      ${candidates(view)}
      <p class="muted species-note">
        Chosen from ${new Intl.ListFormat("en").format(sources)}: any other tree may be taken for one of them. ${NOT_FOR_EATING}
      </p>
      <button class="button small" @click=${openSpeciesList}>${icon(Trees)}All species, or teach your own</button>`;
  },
});
