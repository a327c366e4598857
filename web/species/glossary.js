// Botanical words in a text become buttons that explain them, each with a small drawing.
import { html } from "lit-html";
import { openDialog } from "../ui/dialog.js";
import { TERMS } from "./terms.js";
import "./species.css";

const WORDS = new RegExp(`\\b(${TERMS.map(({ words }) => words).join("|")})\\b`, "i");

/** @param {string} text */
export const explained = (text) =>
  text
    .split(WORDS)
    .map((part, index) =>
      index % 2
        ? html`<button class="term" aria-haspopup="dialog" @click=${() => explain(part)}>${part}</button>`
        : part,
    );

/** @param {string} word */
function explain(word) {
  const [term] = TERMS.filter(({ words }) => new RegExp(`^(${words})$`, "i").test(word));
  openDialog({
    title: word[0].toUpperCase() + word.slice(1),
    render: () => html`<svg class="term-drawing" viewBox="0 0 100 100" aria-hidden="true">
        <path d=${term.drawing} /><path class="meant" d=${term.mark} />
      </svg>
      <p>${term.meaning}</p>`,
  });
}
