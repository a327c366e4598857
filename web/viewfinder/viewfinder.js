// The camera inside the page, with the outline drawn as the user aims.
import { html, nothing } from "lit-html";
import { Camera, ScanEye, TriangleAlert } from "lucide-static";
import { openPhoto } from "../editor/editor.js";
import { drawLeaves } from "../editor/leaves.js";
import { readPixels } from "../photos/canvas.js";
import { glanceSize } from "../photos/size.js";
import { aim, engine } from "../python/client.js";
import { camera, takePhoto } from "../shell/pickers.js";
import { addHomeLink } from "../shell/registry.js";
import { icon } from "../ui/icon.js";
import { openScreen } from "../ui/screens.js";
import { Advice } from "./advice.js";
import { capture, describeRefusal, openCamera } from "./camera.js";
import "./viewfinder.css";

const FRAME_MS = 33; // the camera has no new frame sooner

/** @param {number} milliseconds */
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

class Viewfinder {
  #video = Object.assign(document.createElement("video"), { muted: true, playsInline: true, autoplay: true });
  /** @type {MediaStream | undefined} */
  #stream;
  /** @type {import("../types.js").Result | undefined} */
  #result;
  #advice = new Advice();
  #refusal = "";
  #isCapturing = false;
  #isOpen = true;
  #screen = openScreen({
    title: "Live view",
    layout: "viewfinder",
    render: () => this.#body(),
    onClose: () => this.#stop(),
  });

  async run() {
    try {
      this.#stream = await openCamera();
      this.#video.srcObject = this.#stream;
      this.#stream.getVideoTracks()[0].onended = () => this.#refuse("The camera stopped.");
      while (this.#isOpen && !this.#refusal) await Promise.all([this.#outlineFrame(), pause(FRAME_MS)]);
    } catch (error) {
      this.#refuse(describeRefusal(/** @type {Error} */ (error)));
    }
    this.#stop();
  }

  async #outlineFrame() {
    const { readyState, HAVE_CURRENT_DATA, videoWidth: width, videoHeight: height } = this.#video;
    if (
      readyState >= HAVE_CURRENT_DATA &&
      engine.state === "ready" &&
      !document.hidden &&
      !this.#screen.element.inert
    ) {
      this.#result = await aim(readPixels(this.#video, glanceSize({ width, height })));
      this.#advice.hear(this.#result, performance.now());
      performance.mark("live-outline");
      performance.clearMarks("live-outline"); // observers have it; kept, they would pile up
    }
    this.#screen.redraw();
  }

  /** @param {string} reason */
  #refuse(reason) {
    this.#refusal = reason;
    camera.open = takePhoto;
    this.#screen.redraw();
  }

  #stop() {
    this.#isOpen = false;
    for (const track of this.#stream?.getTracks() ?? []) track.stop();
  }

  async #shoot() {
    this.#isCapturing = true;
    const file = await capture(this.#video).finally(() => {
      this.#isCapturing = false;
    });
    camera.open = openViewfinder;
    this.#screen.close();
    openPhoto(file, { source: "camera" });
  }

  #retry() {
    this.#screen.close();
    openViewfinder();
  }

  #usePhoneCamera() {
    camera.open = takePhoto;
    this.#screen.close();
    takePhoto();
  }

  #body() {
    const result = this.#refusal ? undefined : this.#result;
    const { text, isWarning } = this.#refusal ? { text: this.#refusal, isWarning: true } : this.#advice.shown;
    const canShoot = this.#video.videoWidth > 0 && !this.#refusal && !this.#isCapturing;
    return html`<div class="live">
        ${this.#video}
        <svg viewBox="0 0 ${result?.width ?? 1} ${result?.height ?? 1}" aria-hidden="true">
          ${result ? drawLeaves(result, 0, 1, "outline", "live-outline") : nothing}
        </svg>
        <p class="notice ${isWarning ? "warning" : ""}" role="status">
          ${isWarning ? icon(TriangleAlert) : nothing}${text}
        </p>
      </div>
      <div class="shutter-row">
        <button class="button quiet small" @click=${() => this.#usePhoneCamera()}>${icon(Camera)}Phone camera</button>
        <button class="shutter" aria-label="Take the photo" ?disabled=${!canShoot} @click=${() => this.#shoot()}></button>
        ${this.#refusal ? html`<button class="button small" @click=${() => this.#retry()}>Try again</button>` : nothing}
      </div>`;
  }
}

const openViewfinder = () => void new Viewfinder().run();

addHomeLink({ label: "Live view", icon: ScanEye, open: openViewfinder });
