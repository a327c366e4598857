// A stack of full screens over the first one, which the browser's Back button pops.
import { html, render } from "lit-html";
import { ArrowLeft } from "lucide-static";
import { iconButton } from "./icon.js";

/** @typedef {{element: HTMLElement, redraw: () => void, close: () => void}} Screen */

/**
 * @typedef {object} ScreenContent
 * @property {string} title
 * @property {(screen: Screen) => unknown} render
 * @property {(screen: Screen) => unknown} [actions] Buttons for the top bar.
 * @property {() => unknown} [onClose]
 * @property {string} [layout] Classes for the body, in place of the scrolling column.
 */

/** @type {Screen[]} */
const stack = [];
let isGoingBack = false;

/**
 * @param {ScreenContent} content
 * @returns {Screen}
 */
export function openScreen(content) {
  const element = Object.assign(document.createElement("main"), { className: "screen" });
  const opener = document.activeElement;
  /** @type {Screen} */
  const screen = {
    element,
    redraw() {
      if (!stack.includes(screen)) return;
      render(
        html`<header class="bar">
            ${iconButton(ArrowLeft, "Back", screen.close)}
            <h1 class="grow" tabindex="-1">${content.title}</h1>
            ${content.actions?.(screen)}
          </header>
          <div class=${content.layout ?? "screen-body stack"}>${content.render(screen)}</div>`,
        element,
      );
    },
    close() {
      if (!stack.includes(screen)) return;
      stack.splice(stack.indexOf(screen), 1);
      element.remove();
      restack();
      if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
      content.onClose?.();
    },
  };
  closeDialogs();
  stack.push(screen);
  document.body.append(element);
  screen.redraw();
  restack();
  element.querySelector("h1")?.focus();
  return screen;
}

function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

function restack() {
  const screens = [...document.querySelectorAll("main")];
  for (const screen of screens) screen.inert = screen !== screens.at(-1);
  queueMicrotask(matchHistory); // not at once: one screen may be about to replace another
}

function matchHistory() {
  if (isGoingBack) return;
  const depth = history.state?.depth ?? 0;
  isGoingBack = depth > stack.length;
  if (isGoingBack) history.go(stack.length - depth);
  for (let next = depth + 1; next <= stack.length; next++) history.pushState({ depth: next }, "");
}

history.replaceState(null, "");
addEventListener("popstate", () => {
  if (!isGoingBack) {
    closeDialogs();
    for (const screen of stack.slice(history.state?.depth ?? 0).reverse()) screen.close();
  }
  isGoingBack = false;
  matchHistory();
});
