// Short help, the way to install, and the licences.
import { html, nothing } from "lit-html";
import { speciesHelp } from "../species/help.js";
import { openDialog } from "../ui/dialog.js";
import { isInstalled } from "../ui/platform.js";
import { openScreen } from "../ui/screens.js";
import { checkDevice } from "./device-dialog.js";
import { installing } from "./installing.js";

export function openAbout() {
  openDialog({
    title: "Help",
    render: () => html`
      <ul class="list">
        <li>For a name, fill the frame with one leaf: on the tree, on the ground or in your hand.</li>
        <li>To measure, lay the leaves flat on a plain sheet, stalks included, with paper showing all round them.</li>
        <li>Stand so that neither you nor the phone casts a shadow on it, and point straight down.</li>
        <li>For centimetres, use the measuring sheet, or set a scale under Size.</li>
        <li>If the outline is wrong, draw over it with Leaf or Not leaf.</li>
      </ul>
      ${speciesHelp()}
      ${isInstalled() ? nothing : installing()}
      <p class="muted">leafseg ${VERSION} works on this device alone, and sends nothing anywhere.</p>
      <button class="button" @click=${checkDevice}>Check this device</button>
      <button class="button" @click=${openLicences}>Licences and credits</button>`,
  });
}

async function openLicences() {
  const text = await (await fetch("licences.txt")).text();
  openScreen({ title: "Licences and credits", render: () => html`<pre class="licences" tabindex="0">${text}</pre>` });
}
