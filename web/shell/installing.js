// Keeping leafseg on the home screen. On iOS that app shares neither files nor records with the browser.
import { html } from "lit-html";
import { openDialog } from "../ui/dialog.js";
import { isIos } from "../ui/platform.js";

/** @type {(Event & {prompt?: () => void}) | undefined} Chromium's offer to install, kept until the user asks. */
let offer;
addEventListener("beforeinstallprompt", (event) => {
  offer = event;
});

export const MOVING_RECORDS =
  "Records and species packs in Safari do not come along. There, tap Notebook, Export and Backup, of all collections. " +
  "Then, in the app, tap Notebook and Restore a backup.";

export const openInstalling = () => openDialog({ title: "Install", render: installing });

export function installing() {
  if (offer)
    return html`<button class="button primary" @click=${() => offer?.prompt?.()}>Install on this device</button>`;
  if (!isIos()) {
    return html`<p class="notice">To keep it for the field, choose Add to Home Screen or Install in the browser's menu.</p>`;
  }
  return html`<p>Safari may clear leafseg and its notebook after seven days without use. The installed app is spared.</p>
    <ol class="steps">
      <li>Tap Share, then Add to Home Screen.</li>
      <li>Open leafseg from the home screen while you still have a connection.</li>
      <li>Wait there for Ready offline, and use only that app from then on.</li>
    </ol>
    <p class="notice">${MOVING_RECORDS}</p>`;
}
