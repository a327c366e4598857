import "./styles/tokens.css";
import "./styles/controls.css";
import "./styles/screens.css";
import "./features.js";
import { openPhoto, photoSettled } from "./editor/editor.js";
import { lastStage } from "./editor/skipping.js";
import { offline, saveForOffline } from "./offline/register.js";
import { splitPages } from "./photos/pages.js";
import { interpreter } from "./python/client.js";
import { rehearse } from "./shell/example.js";
import { showHome } from "./shell/home.js";
import { listenForPhotos } from "./shell/pickers.js";
import { registry } from "./shell/registry.js";
import { toast } from "./ui/toast.js";

const python = interpreter();
showHome();
listenForPhotos(async (chosen, source) => {
  const files = (await Promise.all(chosen.map(splitPages))).flat();
  if (files.length > 1) registry.takeManyPhotos?.(files);
  else openPhoto(files[0], { source });
});
addEventListener("unhandledrejection", ({ reason }) => toast(reason?.message ?? String(reason), { stay: true }));

/** @param {import("./types.js").Stage} until */
const warmUp = (until) => (photoSettled() ?? rehearse(until)).catch(() => {}); // the screens say why

// On a first visit, the rest of the site is fetched only when the first outline no longer needs the connection.
const firstOutline = python.started.then(() => warmUp("traits")).catch(() => {});
if (navigator.serviceWorker?.controller) saveForOffline();
else firstOutline.then(saveForOffline);
offline.addEventListener("change", () => offline.state === "ready" && firstOutline.then(() => warmUp(lastStage())), {
  once: true,
});
