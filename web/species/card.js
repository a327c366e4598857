// A species' card: how to tell it from its look-alikes, and where it grows.
import { html, nothing } from "lit-html";
import { until } from "lit-html/directives/until.js";
import { python } from "../python/client.js";
import { openDialog } from "../ui/dialog.js";
import { failure } from "../ui/notice.js";
import { explained } from "./glossary.js";
import { language } from "./locale.js";
import { drawing, everydayName, NOT_FOR_EATING, names } from "./parts.js";

/** @typedef {import("../python/core.js").Card} Card */

/** @param {import("./parts.js").Named & {drawing?: string}} species */
export function openCard(species) {
  const body = python.species_card({ name: species.name, language: language() }).then(
    (card) =>
      card
        ? cardBody(card)
        : html`${species.drawing ? drawing(species.drawing, "A typical leaf", "large") : nothing}
            <p>This tree comes from a pack, so it has no card.</p>`,
    (error) => failure(error.message),
  );
  openDialog({
    title: everydayName(species),
    render: () =>
      html`<div class="stack species-card">${until(body, html`<p class="muted" role="status">Loading…</p>`)}</div>`,
  });
}

/** @param {Card} card */
const cardBody = (card) =>
  html`<div class="look-alike">${drawing(card.drawing, "A typical leaf")}
      <p class="grow"><i translate="no">${card.name}</i><br />${explained([card.build, card.on_twig].filter(Boolean).join(", "))}</p>
    </div>
    <dl>
      <dt class="caption">Leaf</dt><dd>${explained(card.leaf)}</dd>
      <dt class="caption">Bud, bark and fruit</dt><dd>${explained(card.other_signs)}</dd>
      <dt class="caption">Where it comes from</dt><dd>${card.home}.</dd>
    </dl>
    <h3 class="caption">Look-alikes</h3>
    ${card.look_alikes.map(
      (other) => html`<div class="look-alike">${drawing(other.drawing, "")}
        <div class="grow">${names(other)}<p class="species-note">${explained(`${other.leaf} ${other.other_signs}`)}</p></div>
      </div>`,
    )}
    <a class="button small" href=${card.link} target="_blank" rel="noopener noreferrer">Wikipedia, when there is signal</a>
    <p class="muted species-note">A language model wrote this card, and it may hold mistakes. ${NOT_FOR_EATING}</p>`;
