// What kind of device the page is on.

/** An iPad calls itself a Mac. */
export const isIos = () =>
  /iPad|iPhone|iPod/.test(navigator.userAgent) || (navigator.platform === "MacIntel" && navigator.maxTouchPoints > 1);

export const isInstalled = () =>
  matchMedia("(display-mode: standalone)").matches || ("standalone" in navigator && navigator.standalone === true);

export const isAndroid = () => /Android/.test(navigator.userAgent);

export const isHandheld = () => matchMedia("(pointer: coarse)").matches;
