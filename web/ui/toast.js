import { html, nothing, render } from "lit-html";
import { X } from "lucide-static";
import { iconButton } from "./icon.js";

const region = Object.assign(document.createElement("div"), { className: "toasts" });
region.setAttribute("role", "status");
document.body.append(region);

/**
 * A passing message. It stays for as long as it takes to read, or until dismissed if `stay` is set.
 * @param {string} text
 * @param {{action?: string, run?: () => unknown, stay?: boolean}} [options]
 * @returns {() => void} Takes it back.
 */
export function toast(text, { action, run, stay = false } = {}) {
  const element = Object.assign(document.createElement("div"), { className: "toast" });
  const dismiss = () => element.remove();
  const act = () => {
    dismiss();
    run?.();
  };
  render(
    html`<span class="grow">${text}</span>
      ${action ? html`<button class="button small" @click=${act}>${action}</button>` : nothing}
      ${iconButton(X, "Dismiss", dismiss)}`,
    element,
  );
  region.append(element);
  raiseToasts();
  if (!stay) setTimeout(dismiss, (action ? 8000 : 3000) + 60 * text.length);
  return dismiss;
}

/** A modal dialog covers everything outside it, so messages move into it while it is open. */
export function raiseToasts() {
  const host = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  if (region.parentElement !== host) host.append(region);
}
