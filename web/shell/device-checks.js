// Tries each thing that leafseg needs of a device. Nothing here reads the user's photos, records or place.
import { Session } from "../editor/session.js";
import { explain, read, write } from "../notebook/database.js";
import { offline } from "../offline/register.js";
import { decodePhoto } from "../photos/decode.js";
import { LOW_SPACE_BYTES } from "../storage/connection.js";
import { isHandheld, isInstalled, isIos } from "../ui/platform.js";
import { describeRefusal, openCamera } from "../viewfinder/camera.js";
import { examplePhoto } from "./example.js";

/**
 * @typedef {object} Check
 * @property {string} name
 * @property {() => Promise<string>} run Resolves to what it found, or rejects with what is wrong.
 * @property {string} advice For when it fails.
 */

export const testTable = () => new File(["leafseg\r\n"], "leafseg test.csv", { type: "text/csv" });

/** @type {Check[]} */
export const CHECKS = [
  {
    name: "Reading photos",
    advice: "Update the browser, or turn off its protection against fingerprinting for this page.",
    async run() {
      const { bitmap, rgba } = await decodePhoto(await examplePhoto());
      const middle = 4 * (rgba.width * (bitmap.height >> 1) + (rgba.width >> 1));
      bitmap.close();
      const [red, green, blue] = rgba.data.subarray(middle);
      if (!(green > red && green > blue && rgba.data[0] > 200))
        throw new Error("A green leaf came out in other colours.");
      return "A JPEG reads true.";
    },
  },
  {
    name: "Python",
    advice: "Connect once, close other tabs and reload. On an iPhone, turn off Lockdown Mode for this page.",
    async run() {
      const session = await Session.open(await examplePhoto(), { edits: {}, until: "outline" });
      const start = performance.now();
      await session.settled();
      session.close();
      if (session.error) throw session.error;
      if (session.result?.leaves.length !== 1) throw new Error("It missed the example's leaf.");
      return `An outline took ${((performance.now() - start) / 1000).toFixed(1)} s.`;
    },
  },
  {
    name: "Camera",
    advice: "Only Live view needs this. Take a photo and Choose photos work without it.",
    async run() {
      const stream = await openCamera().catch((error) => Promise.reject(new Error(describeRefusal(error))));
      const { width, height } = stream.getVideoTracks()[0].getSettings();
      for (const track of stream.getTracks()) track.stop();
      return `Live view gets ${width} by ${height} pixels.`;
    },
  },
  {
    name: "Storage",
    advice: "Leave private mode, allow site data, or free some space. Until then, photos may not be kept.",
    async run() {
      try {
        await write((transaction) => transaction.objectStore("settings").put(new ArrayBuffer(1e5), "check"));
        const kept = await read((database) => database.get("settings", "check"));
        await write((transaction) => transaction.objectStore("settings").delete("check"));
        if (kept?.byteLength !== 1e5) throw new Error("What was stored did not come back.");
      } catch (error) {
        throw new Error(explain(error));
      }
      const { quota = Number.POSITIVE_INFINITY, usage = 0 } = (await navigator.storage?.estimate?.()) ?? {};
      if (quota - usage < LOW_SPACE_BYTES) throw new Error("Less than 100 MB is free.");
      const isKept = await navigator.storage?.persisted?.();
      return isKept
        ? "It works, and the browser has promised to keep it."
        : "It works, but the browser may clear it: install, and back up often.";
    },
  },
  {
    name: "Sharing",
    advice: "Exports are downloaded instead. Look for them in the Files or Downloads app.",
    async run() {
      if (!isHandheld()) return "Exports are downloaded.";
      if (!navigator.canShare?.({ files: [testTable()] })) throw new Error("This browser shares no files.");
      return "The browser offers its share sheet.";
    },
  },
  {
    name: "Offline use",
    advice: "Open leafseg with a connection, from the home screen if it is installed, and wait for Ready offline.",
    async run() {
      while (offline.state === "saving")
        await new Promise((go) => offline.addEventListener("change", go, { once: true }));
      if (offline.state !== "ready") throw new Error(`It needs a connection: ${offline.obstacle}.`);
      if (isIos() && !isInstalled()) return "Every file is saved, but only for this browser: install it before a trip.";
      return "Every file is saved.";
    },
  },
];
