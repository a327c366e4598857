// Keeps every file of the site, checked against its hash. A new version waits until the user agrees.
import { cacheNames, clientsClaim, setCacheNameDetails } from "workbox-core";
import { getCacheKeyForURL, precacheAndRoute } from "workbox-precaching";

setCacheNameDetails({ prefix: "leafseg" }); // other sites may share this origin
precacheAndRoute(SITE_FILES, { ignoreURLParametersMatching: [/.*/] });
clientsClaim();

addEventListener("message", async ({ data, ports }) => {
  if (data.type === "SKIP_WAITING") /** @type {any} */ (self).skipWaiting();
  if (data.type === "COMPLETE_CACHE") ports[0].postMessage(await completeCache());
});

/** Fetches again whatever the browser or a neighbouring site has thrown away, and says whether all is there. */
async function completeCache() {
  const cache = await caches.open(cacheNames.precache);
  const kept = new Set((await cache.keys()).map((request) => request.url));
  try {
    for (const { url, integrity } of SITE_FILES) {
      const key = /** @type {string} */ (getCacheKeyForURL(url));
      if (!kept.has(key)) await cache.add(new Request(key, { integrity }));
    }
    return true;
  } catch {
    return false;
  }
}
