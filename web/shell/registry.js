// Where features plug into the page. web/features.js lists them.

/** @typedef {import("../editor/session.js").Session} Session */
/** @typedef {{label: string, icon: string, open: () => unknown}} HomeLink */
/** @typedef {{label: string, save: (session: Session) => unknown}} Download */

export const registry = {
  /** @type {import("../types.js").Panel[]} */
  panels: [],
  /** @type {HomeLink[]} */
  homeLinks: [],
  /** @type {Download[]} */
  downloads: [],
  /** @type {((session: Session) => unknown)[]} */
  photoListeners: [],
  /** @type {((files: File[]) => unknown) | undefined} */
  takeManyPhotos: undefined,
  takesNewPhotos: true, // not so in `leafseg review`
};

/** @param {import("../types.js").Panel} panel */
export const addPanel = (panel) => registry.panels.push(panel);

/** @param {HomeLink} link */
export const addHomeLink = (link) => registry.homeLinks.push(link);

/** @param {Download} download */
export const addDownload = (download) => registry.downloads.push(download);

/** @param {(session: Session) => unknown} listener Called when the photo screen has decoded a photo. */
export const onPhotoOpened = (listener) => registry.photoListeners.push(listener);

/** @param {(files: File[]) => unknown} handler */
export function onManyPhotos(handler) {
  registry.takeManyPhotos = handler;
}
