// A small histogram of a collection's leaf areas, on a log scale, where a wrong scale or outline stands apart.
import { html, nothing, svg } from "lit-html";
import { BINS_PER_DECADE } from "../tally.js";
import { areaUnit, counted, roundArea } from "../words.js";

const MOST_BARS = 30;
const FEWEST_BARS = 12;

/** @param {import("../tally.js").Tally} tally */
export function areaPlot({ areas }) {
  /** @param {"cm²" | "px"} unit */
  const leavesIn = (unit) => Object.values(areas[unit]).reduce((sum, leaves) => sum + leaves, 0);
  const unit = leavesIn("cm²") ? "cm²" : "px";
  if (leavesIn(unit) < 2) return nothing;

  const bins = Object.keys(areas[unit]).map(Number);
  const span = Math.max(...bins) - Math.min(...bins) + 1;
  const binsPerBar = Math.ceil(span / MOST_BARS);
  const first = Math.min(...bins) - Math.max(0, Math.floor((FEWEST_BARS - span) / 2));
  const bars = Array(Math.max(FEWEST_BARS, Math.ceil(span / binsPerBar))).fill(0);
  for (const bin of bins) bars[Math.floor((bin - first) / binsPerBar)] += areas[unit][bin];
  const tallest = Math.max(...bars);
  const ticks = [0, 0.5, 1].map((along) =>
    roundArea(10 ** ((first + along * bars.length * binsPerBar) / BINS_PER_DECADE)),
  );
  const unscaled = unit === "cm²" && leavesIn("px") ? `; ${leavesIn("px")} more without a scale` : "";

  return html`<figure class="area-plot">
    <figcaption class="caption">Areas of ${counted(leavesIn(unit), "leaf", "leaves")}${unscaled}</figcaption>
    <svg viewBox="0 0 ${bars.length} 1" preserveAspectRatio="none" role="img"
      aria-label="Histogram of areas from ${ticks[0]} to ${ticks[2]} ${areaUnit(unit)}">
      ${bars.map((leaves, at) => {
        const height = leaves && Math.max(leaves / tallest, 0.07);
        return svg`<rect x=${at + 0.08} y=${1 - height} width="0.84" height=${height}></rect>`;
      })}
    </svg>
    <div class="ticks muted" aria-hidden="true">${ticks.map((tick) => html`<span>${tick} ${areaUnit(unit)}</span>`)}</div>
  </figure>`;
}
