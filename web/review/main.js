// The editor for a folder of results. Each correction is saved at once, and reaches the tables when the hand rests.
import "../panels/outline.js";
import "../panels/leaflets.js";
import "../panels/scale.js";
import "../panels/traits.js";
import "../panels/leaf-table.js";
import { openSeries } from "../editor/series.js";
import { interpreter } from "../python/client.js";
import { onPhotoOpened, registry } from "../shell/registry.js";
import { toast } from "../ui/toast.js";
import { sizes } from "./decode.js";
import { desk, needsReview } from "./server.js";

const REST_MS = 3000;

/** @type {Map<string, import("../types.js").Edits>} By the photo's name. */
const unsaved = new Map();
let saving = Promise.resolve(true);
let resting = 0;
let takeBackMessage = () => {};

/**
 * Saves the corrections, and then does `next`. Resolves to whether all went well, and says so if not.
 * @param {() => unknown} [next]
 */
function save(next) {
  saving = saving.then(async () => {
    try {
      for (const [name, edits] of unsaved) {
        await desk("save", { name, edits });
        if (unsaved.get(name) === edits) unsaved.delete(name);
      }
      await next?.();
      takeBackMessage();
      return true;
    } catch (error) {
      takeBackMessage();
      const what = unsaved.size ? "The latest correction is not saved." : "The tables are not up to date.";
      const text = `${what} ${/** @type {Error} */ (error).message}`;
      takeBackMessage = toast(text, { action: "Try again", run: () => save(next), stay: true });
      return false;
    }
  });
  return saving;
}

const publish = () => desk("publish");

onPhotoOpened((session) => {
  let known = session.edits;
  session.addEventListener("change", () => {
    if (session.edits === known) return;
    known = session.edits;
    unsaved.set(session.file.name, known);
    save();
    clearTimeout(resting);
    resting = window.setTimeout(() => save(publish), REST_MS);
  });
});
addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());
addEventListener("pagehide", () => navigator.sendBeacon("desk/publish", "{}"));
addEventListener("unhandledrejection", ({ reason }) => toast(reason?.message ?? String(reason), { stay: true }));

registry.takesNewPhotos = false;
interpreter();
/** @type {import("./server.js").Listed[]} */
const all = await desk("photos");
const first = all.find(({ name }) => name === new URLSearchParams(location.search).get("name")) ?? all[0];
const photos = needsReview(first) ? all.filter(needsReview) : all;

await openSeries({
  length: photos.length,
  start: photos.indexOf(first),
  async load(index) {
    const { name } = photos[index];
    await save();
    // A photo that cannot be opened fails again in the editor, which says why and still lets the user go on.
    const { edits = {}, until, ...size } = await desk("describe", { name }).catch(() => ({}));
    sizes.set(name, size);
    return [new File([], name), { edits: unsaved.get(name) ?? edits, until: until === "species" ? "traits" : until }];
  },
  accept: ({ file }) => save(() => desk("accept", { name: file.name })),
  onLeave: () => save(() => publish().then(() => location.assign("."))),
});
