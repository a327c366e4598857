// Choosing the part of the file names that is the sample id, with a preview.
import { html, nothing } from "lit-html";
import { openDialog } from "../../ui/dialog.js";
import { failure, warning } from "../../ui/notice.js";
import { findRecords } from "../lookup.js";
import { idsInNames, setIdPattern } from "../named-ids.js";
import { keepsItsId } from "../records.js";
import { counted } from "../words.js";
import { coalesced, fieldOf, reporting } from "./acting.js";

const EXAMPLES = 4;

/** @param {import("../database.js").Collection} collection */
export async function openNamedIds({ id, id_pattern }) {
  const all = (await findRecords(id)).sort((a, b) => a.created_at - b.created_at);
  const records = all.filter((record) => !keepsItsId(record));
  let pattern = id_pattern ?? "";
  /** @type {unknown} */
  let preview = html`<progress aria-label="Preview"></progress>`;
  const update = coalesced(async () => {
    preview = await idsInNames(records, pattern).then(
      (ids) => examples(records, ids),
      (error) => failure(error.message),
    );
    dialog.redraw();
  });
  /** @param {Event} event */
  const type = (event) => {
    pattern = fieldOf(event).value;
    update();
  };
  /** @param {string | null} chosen */
  const use = (chosen) => reporting(setIdPattern(id, chosen).then(dialog.close));
  const dialog = openDialog({
    title: "Ids from file names",
    render: () => html`<p>Pictures with the same id are one sample. plot3_tree2-01.jpg belongs to plot3_tree2.</p>
      <label class="field">Or a regular expression, with the id in parentheses
        <input value=${id_pattern ?? ""} placeholder="^([^_]+)_" autocapitalize="off" spellcheck="false" @input=${type}></label>
      ${preview}
      ${records.length < all.length ? html`<p class="muted">${counted(all.length - records.length, "id was", "ids were")} typed or read from a code, and will stay.</p>` : nothing}
      <button class="button primary" @click=${() => use(pattern)}>Use for these and later photos</button>
      ${typeof id_pattern === "string" ? html`<button class="button" @click=${() => use(null)}>Count later photos instead</button>` : nothing}`,
  });
  update();
}

/**
 * @param {import("../database.js").LeafRecord[]} records
 * @param {(string | null)[]} ids
 */
function examples(records, ids) {
  if (records.length === 0) return nothing;
  const without = records.filter((_, at) => !ids[at]);
  const samples = counted(new Set(ids.filter(Boolean)).size, "sample");
  return html`<table class="named-ids">
      <caption>${counted(records.length - without.length, "photo")} in ${samples}</caption>
      <tr><th scope="col">File</th><th scope="col">Id</th></tr>
      ${records.slice(0, EXAMPLES).map(({ file }, at) => html`<tr><td>${file}</td><td>${ids[at] ?? "–"}</td></tr>`)}
    </table>
    ${without.length ? warning(`${counted(without.length, "name has", "names have")} no such part, as ${without[0].file}. Those ids stay.`) : nothing}`;
}
