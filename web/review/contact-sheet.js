// Makes each picture of the contact sheet lead to the editor.
import { desk, needsReview } from "./server.js";

/** @type {import("./server.js").Listed[]} */
const photos = await desk("photos");
const byName = new Map(photos.map((photo) => [photo.name, photo]));
/** @param {string} name */
const editorFor = (name) => `edit?${new URLSearchParams({ name })}`;

for (const card of document.querySelectorAll("figure")) {
  const photo = byName.get(card.dataset.name ?? "");
  if (!photo) continue;
  card.querySelector("a")?.setAttribute("href", editorFor(photo.name));
  if (photo.is_reviewed) card.querySelector("b")?.append(" ✓ reviewed");
}

const waiting = photos.filter(needsReview);
const lead = /** @type {HTMLElement} */ (document.querySelector("h1 + p"));
lead.textContent = "Click a photo to correct it. ";
if (waiting.length) {
  const link = Object.assign(document.createElement("a"), { href: editorFor(waiting[0].name) });
  link.append(`Step through the ${waiting.length === 1 ? "one that needs" : `${waiting.length} that need`} a look.`);
  lead.append(link);
  link.focus();
}
