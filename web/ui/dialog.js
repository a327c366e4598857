import { html, render } from "lit-html";
import { X } from "lucide-static";
import { iconButton } from "./icon.js";
import { raiseToasts } from "./toast.js";

/** @typedef {{element: HTMLDialogElement, redraw: () => void, close: () => void}} Dialog */

/**
 * @param {{title: string, render: (dialog: Dialog) => unknown, onClose?: () => unknown}} content
 * @returns {Dialog}
 */
export function openDialog(content) {
  for (const twin of document.querySelectorAll("dialog")) {
    if (twin.getAttribute("aria-label") === content.title) twin.close(); // a double tap
  }
  const element = document.createElement("dialog");
  element.setAttribute("aria-label", content.title);
  /** @type {Dialog} */
  const dialog = {
    element,
    close: () => element.close(),
    redraw: () =>
      render(
        html`<header class="bar"><h2 class="grow">${content.title}</h2>${iconButton(X, "Close", dialog.close)}</header>
          <div class="dialog-body stack">${content.render(dialog)}</div>`,
        element,
      ),
  };
  element.addEventListener("click", (event) => event.target === element && dialog.close());
  element.addEventListener("close", () => {
    element.remove();
    raiseToasts();
    content.onClose?.();
  });
  dialog.redraw();
  document.body.append(element);
  element.showModal();
  return dialog;
}

/**
 * @param {{title: string, text: string, action: string}} question
 * @returns {Promise<boolean>}
 */
export function confirmDialog({ title, text, action }) {
  return new Promise((resolve) => {
    let agreed = false;
    openDialog({
      title,
      onClose: () => resolve(agreed),
      render: (dialog) => html`<p>${text}</p>
        <div class="row">
          <button class="button grow" @click=${dialog.close}>Cancel</button>
          <button class="button primary grow" @click=${() => {
            agreed = true;
            dialog.close();
          }}>${action}</button>
        </div>`,
    });
  });
}
