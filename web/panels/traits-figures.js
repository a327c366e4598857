// A leaf's figures as text: the main ones first, the rest and the leaflets' on request.
import { html, nothing } from "lit-html";

/** @typedef {import("../types.js").Leaf} Leaf */
/** @typedef {import("../python/core.js").LeafletTraits} Leaflet */
/**
 * @template Organ
 * @typedef {{[Key in keyof Organ]: Key extends `${infer Name}_px` ? Name : never}[keyof Organ]} SizeOf
 */

/** @param {number} value */
const number = (value) =>
  value.toLocaleString(undefined, {
    maximumSignificantDigits: value < 1000 ? 3 : 4,
    notation: value < 1e5 ? "standard" : "compact",
  });

/** @param {number | null} value */
const percent = (value) => (value === null ? "" : `${value.toLocaleString(undefined, { maximumFractionDigits: 1 })}%`);

/**
 * In centimetres where there is a scale; empty where the trait is missing.
 * @template {Leaf | Leaflet} Organ
 * @param {Organ} organ
 * @param {SizeOf<Organ>} name
 * @param {"cm" | "cm2"} [unit]
 */
export function amount(organ, name, unit = "cm") {
  const [cm, px] = [unit, "px"].map((ending) => /** @type {number | null} */ (Reflect.get(organ, `${name}_${ending}`)));
  const power = unit === "cm2" ? "²" : "";
  if (px === null) return "";
  return cm === null ? `${number(Math.round(px))} px${power}` : `${number(cm)} cm${power}`;
}

/** @param {[string, unknown][]} rows Those without a value are left out. */
const facts = (rows) =>
  html`<dl class="facts">${rows.map(([term, value]) =>
    value ? html`<div><dt>${term}</dt><dd>${value}</dd></div>` : nothing,
  )}</dl>`;

/**
 * @param {Leaf} leaf
 * @param {unknown} tools Shown between the main figures and the rest.
 */
export function figures(leaf, tools) {
  const subject = leaf.leaflet_traits.length ? "Leaflets" : "Blade";
  return html`${facts([
    ["Projected area", amount(leaf, "area", "cm2")],
    ["Blade length", amount(leaf, "length")],
    ["Width", amount(leaf, "width")],
    ["Stalk", leaf.stalk_length_px === 0 ? "None" : amount(leaf, "stalk_length")],
    leaf.hole_count ? [`Holes (${leaf.hole_count})`, amount(leaf, "holes", "cm2")] : ["Holes", "None"],
    ["Eaten", percent(leaf.eaten_percent)],
    ["Margin, estimate", amount(leaf, "margin_estimate", "cm2")],
    ["Eaten, estimate", percent(leaf.eaten_estimate_percent)],
  ])}
    ${tools}
    ${leaf.description ? html`<p data-testid="description">${subject} ${leaf.description}.</p>` : nothing}
    <details><summary>More figures</summary>${facts([
      ["Without stalk", amount(leaf, "blade_area", "cm2")],
      ["With holes", amount(leaf, "area_with_holes", "cm2")],
      ["Gaps", leaf.gaps_px && amount(leaf, "gaps", "cm2")],
      ["Perimeter", amount(leaf, "perimeter")],
      ["Solidity", leaf.solidity && number(leaf.solidity)],
      ["Circularity", leaf.circularity && number(leaf.circularity)],
      ["Base angle", leaf.base_angle && `${Math.round(leaf.base_angle)}°`],
      ["Apex angle", leaf.apex_angle && `${Math.round(leaf.apex_angle)}°`],
      ["Lobes", Math.round(leaf.lobes ?? 0)],
      ["Teeth", Math.round(leaf.teeth ?? 0)],
      ["Mean colour", leaf.mean_colour && swatch(leaf.mean_colour)],
    ])}</details>
    ${leaf.leaflet_traits.length ? leafletTable(leaf.leaflet_traits) : nothing}`;
}

/** @param {string} colour */
const swatch = (colour) => html`<span class="swatch" style="background: ${colour}"></span>${colour}`;

/** @param {Leaflet[]} leaflets */
const leafletTable = (leaflets) => html`<details><summary>Each leaflet</summary>
  <table class="leaflet-figures">
    <thead><tr>${["No.", "Area", "Length", "Width", "Eaten"].map((head) => html`<th scope="col">${head}</th>`)}</tr></thead>
    <tbody>${leaflets.map(
      (leaflet) => html`<tr><th scope="row">${leaflet.leaflet}${leaflet.overlaps ? "*" : ""}</th>
        <td>${amount(leaflet, "area", "cm2")}</td><td>${amount(leaflet, "length")}</td>
        <td>${amount(leaflet, "width")}</td><td>${percent(leaflet.eaten_percent)}</td></tr>`,
    )}</tbody>
  </table>
  ${leaflets.some(({ overlaps }) => overlaps) ? html`<p class="muted">* Overlaps another, so an estimate.</p>` : nothing}
</details>`;
