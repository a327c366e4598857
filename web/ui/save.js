import { html } from "lit-html";
import { openDialog } from "./dialog.js";
import { isInstalled, isIos } from "./platform.js";

/**
 * Hands a file to the user: through the share sheet on a phone where it is wanted or is the only way, else as a download.
 * @param {File} file
 * @param {{share?: boolean}} [options]
 * @returns {Promise<boolean>} False if it was not saved, which the user has been told.
 */
export async function saveFile(file, { share = false } = {}) {
  if ((share || (isIos() && isInstalled())) && navigator.canShare?.({ files: [file] })) return shareFile(file);
  return downloadFile(file);
}

/**
 * The user's text as a name that Windows, macOS and Linux all take.
 * @param {string} text
 */
export function fileName(text, longest = 48) {
  const name = [...text.normalize("NFC")]
    .slice(0, longest)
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
  if (navigator.userActivation?.isActive === false) return askHow(file, "Ready", `${file.name} is ready.`);
  try {
    await navigator.share({ files: [file] });
    return true;
  } catch (error) {
    // Android says that it can share any file, then refuses most kinds.
    if (/** @type {Error} */ (error).name === "NotAllowedError" && !isIos()) return downloadFile(file);
    // Safari reports a file that it could not read as it does a cancel.
    return askHow(file, "Not saved", `${file.name} was not saved: sharing it failed or was cancelled.`);
  }
}

/**
 * @param {File} file
 * @param {string} title
 * @param {string} text
 * @returns {Promise<boolean>}
 */
function askHow(file, title, text) {
  return new Promise((resolve) => {
    /** @param {(file: File) => boolean | Promise<boolean>} save */
    const by = (save) => () => {
      resolve(save(file));
      dialog.close();
    };
    const dialog = openDialog({
      title,
      onClose: () => resolve(false),
      render: () => html`<p>${text}</p>
        <div class="row">
          <button class="button grow" @click=${by(downloadFile)}>Download</button>
          <button class="button primary grow" @click=${by(shareFile)}>Share</button>
        </div>`,
    });
  });
}
