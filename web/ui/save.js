import { toast } from "./toast.js";

/**
 * Hands a file to the user: through the share sheet on a phone where it is wanted or is the only way, else as a download.
 * @param {File} file
 * @param {{share?: boolean}} [options]
 * @returns {Promise<boolean>} False if the user backed out.
 */
export async function saveFile(file, { share = false } = {}) {
  const isInstalledOnIos = "standalone" in navigator && navigator.standalone;
  if ((share || isInstalledOnIos) && navigator.canShare?.({ files: [file] })) return shareFile(file);
  return downloadFile(file);
}

/**
 * The user's text as a name that Windows, macOS and Linux all take.
 * @param {string} text
 */
export function fileName(text) {
  const name = [...text.normalize("NFC")]
    .slice(0, 48)
    .join("")
    .replace(/[\p{Cc}\p{Cs}<>:"/\\|?*]|^[. ]|[. ]$/gu, "_");
  return /^(con|prn|aux|nul|com\d|lpt\d)?(\.|$)/i.test(name) ? `_${name}` : name;
}

/** @param {File} file */
function downloadFile(file) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: file.name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  return true;
}

/**
 * @param {File} file
 * @returns {Promise<boolean>}
 */
async function shareFile(file) {
  // Sharing needs a recent tap, which a long export outlasts.
  if (navigator.userActivation?.isActive === false) {
    await new Promise((resolve) =>
      toast(`${file.name} is ready.`, { action: "Save", run: () => resolve(0), stay: true }),
    );
  }
  try {
    await navigator.share({ files: [file] });
    return true;
  } catch (error) {
    // Android says that it can share any file, then refuses most kinds.
    return /** @type {Error} */ (error).name !== "AbortError" && downloadFile(file);
  }
}
