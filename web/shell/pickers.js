// The ways in for a photo: the camera, the gallery, a drop and a paste.
import { html } from "lit-html";
import { Camera, Images } from "lucide-static";
import { icon } from "../ui/icon.js";

/** @param {string} id */
const input = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

export const takePhoto = () => input("camera").click();
export const choosePhotos = () => input("gallery").click();

/** What "Next leaf" does: whatever took the last photo. */
export const camera = { open: takePhoto };

export const nextPhotoButtons = () => html`
  <button class="button primary grow" @click=${() => camera.open()}>${icon(Camera)}Next leaf</button>
  <button class="button" @click=${choosePhotos}>${icon(Images)}Choose</button>`;

/** @param {(files: File[], source: "camera" | "file") => void} receive */
export function listenForPhotos(receive) {
  /** @type {(files: FileList | null | undefined, source?: "camera" | "file") => void} */
  const offer = (files, source = "file") => {
    if (files?.length) receive([...files], source);
  };
  for (const id of ["camera", "gallery"]) {
    const take = () => {
      offer(input(id).files, id === "camera" ? "camera" : "file");
      input(id).value = ""; // or the same photo could not be chosen again
    };
    input(id).addEventListener("change", take);
    take(); // chosen before this script ran
  }
  addEventListener("paste", (event) => offer(event.clipboardData?.files));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    if (event.dataTransfer?.files.length) event.preventDefault();
    offer(event.dataTransfer?.files);
  });
}
