// The first screen: two buttons.
import { html, nothing, render } from "lit-html";
import { Camera, CircleCheck, CircleHelp, CloudDownload, CloudOff, Images } from "lucide-static";
import { offline, retryOffline } from "../offline/register.js";
import { engine, interpreter } from "../python/client.js";
import { icon, iconButton } from "../ui/icon.js";
import { isInstalled, isIos } from "../ui/platform.js";
import { openAbout } from "./about.js";
import { engineStatus } from "./engine-status.js";
import { openExample } from "./example.js";
import { openInstalling } from "./installing.js";
import { choosePhotos, takePhoto } from "./pickers.js";
import { registry } from "./registry.js";
import "./home.css";

export function showHome() {
  const redraw = () => render(home(), /** @type {HTMLElement} */ (document.getElementById("start")));
  engine.addEventListener("change", redraw);
  offline.addEventListener("change", redraw);
  redraw();
}

const home = () => html`
  <div class="help">${iconButton(CircleHelp, "Help", openAbout)}</div>
  <div class="status" role="status">${engine.state === "ready" ? offlineStatus() : engineStatus(interpreter)}</div>
  <button class="button primary large" @click=${takePhoto}>${icon(Camera)}Take a photo</button>
  <button class="button large" @click=${choosePhotos}>${icon(Images)}Choose photos</button>
  <button class="example" @click=${openExample}>No leaf at hand? Try an example</button>
  <nav aria-label="More">
    ${registry.homeLinks.map(
      (link) => html`<button class="button quiet" @click=${() => link.open()}>${icon(link.icon)}${link.label}</button>`,
    )}
  </nav>`;

function offlineStatus() {
  switch (offline.state) {
    case "ready":
      if (isIos() && !isInstalled()) {
        return html`<button class="chip" data-testid="offline-ready" @click=${openInstalling}>
          ${icon(CircleCheck)}Ready offline in this browser only. <u>Install</u></button>`;
      }
      return html`<span class="chip ready" data-testid="offline-ready">${icon(CircleCheck)}Ready offline</span>`;
    case "saving":
      return html`<span class="chip">${icon(CloudDownload)}Saving for use without signal…</span>`;
    default:
      return html`<span class="chip">${icon(CloudOff)}Needs a connection: ${offline.obstacle}</span>
        ${"serviceWorker" in navigator ? html`<button class="example" @click=${retryOffline}>Try again</button>` : nothing}`;
  }
}
