// The page's side of the service worker: whether it can work with no signal, and updates.
import { Workbox } from "workbox-window";
import { Retries } from "../ui/retries.js";
import { toast } from "../ui/toast.js";

/** Fires "change". */
export const offline = Object.assign(new EventTarget(), {
  /** @type {"saving" | "ready" | "unable"} */
  state: "saving",
  obstacle: "",
});

/** @param {Partial<typeof offline>} news */
const announce = (news) => Object.assign(offline, news).dispatchEvent(new Event("change"));
const retries = new Retries(retryOffline);

function announceIncomplete() {
  announce({ state: "unable", obstacle: "not everything could be saved" });
  retries.failed();
}

/** Fetches whatever is still missing. */
export function retryOffline() {
  announce({ state: "saving" });
  navigator.serviceWorker
    .register("service-worker.js")
    .then((registration) => {
      if (registration.active) return checkCache(registration);
      const worker = registration.installing;
      worker?.addEventListener("statechange", () => worker.state === "redundant" && announceIncomplete());
    })
    .catch(announceIncomplete);
}

export async function saveForOffline() {
  if (!("serviceWorker" in navigator)) {
    announce({ state: "unable", obstacle: isSecureContext ? "this browser saves no apps" : "saving needs HTTPS" });
    return;
  }
  const workbox = new Workbox("service-worker.js");
  let hasAgreed = false;
  const update = () => {
    hasAgreed = true;
    workbox.messageSkipWaiting();
  };
  workbox.addEventListener("waiting", () =>
    toast("A new version is ready.", { action: "Update", run: update, stay: true }),
  );
  workbox.addEventListener("controlling", ({ isUpdate }) => {
    if (hasAgreed) location.reload();
    else if (isUpdate)
      toast("leafseg was updated in another tab.", { action: "Reload", run: () => location.reload(), stay: true });
  });
  workbox.addEventListener("redundant", () => navigator.serviceWorker.controller || announceIncomplete());
  navigator.serviceWorker.ready.then(checkCache);
  // An installed app is seldom reloaded, which is when a browser looks for updates. With no signal, the look fails.
  document.addEventListener("visibilitychange", () => document.hidden || workbox.update().catch(() => {}));
  await workbox.register({ immediate: true }).catch(() => navigator.serviceWorker.controller || announceIncomplete());
}

/** @param {ServiceWorkerRegistration} registration */
function checkCache({ active }) {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = ({ data: isComplete }) => {
    if (!isComplete) return announceIncomplete();
    retries.succeeded();
    announce({ state: "ready" });
  };
  active?.postMessage({ type: "COMPLETE_CACHE" }, [port2]);
}
