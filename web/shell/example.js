// A drawn leaf on paper, for trying the page with none at hand.
import { openPhoto } from "../editor/editor.js";
import { Session } from "../editor/session.js";

const [WIDTH, HEIGHT, LENGTH, TEETH] = [900, 1200, 700, 24];

/**
 * Half the blade's width, at a share `t` of the way from base to tip.
 * @param {number} t
 */
const halfWidth = (t) => 235 * Math.sin(Math.PI * t ** 0.68) ** 0.9 * (1 - 0.42 * t ** 3);

function blade() {
  const path = new Path2D("M0 0");
  for (const side of [1, -1]) {
    for (let step = 1; step <= 8 * TEETH; step++) {
      const index = side > 0 ? step : 8 * TEETH - step;
      const t = index / (8 * TEETH);
      const tooth = ((index % 8) / 8) * 15 * Math.sin(Math.PI * t) ** 0.5;
      path.lineTo(side * (halfWidth(t) + tooth), -t * LENGTH - tooth * 0.6);
    }
  }
  return path;
}

function veins() {
  const path = new Path2D(`M0 0V${-0.97 * LENGTH}`);
  for (let t = 0.04; t < 0.8; t += 0.095) {
    for (const side of [1, -1]) {
      const reach = side * 0.95 * halfWidth(t + 0.17);
      path.moveTo(0, -t * LENGTH);
      path.quadraticCurveTo(0.6 * reach, -(t + 0.07) * LENGTH, reach, -(t + 0.17) * LENGTH);
    }
  }
  return path;
}

export async function examplePhoto() {
  const canvas = new OffscreenCanvas(WIDTH, HEIGHT);
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  /** @type {(from: string, to: string, ...line: [number, number, number, number]) => CanvasGradient} */
  const fade = (from, to, ...line) => {
    const gradient = pen.createLinearGradient(...line);
    gradient.addColorStop(0, from);
    gradient.addColorStop(1, to);
    return gradient;
  };
  pen.fillStyle = fade("#f1efe8", "#d9d8d3", 0, 0, WIDTH, HEIGHT);
  pen.fillRect(0, 0, WIDTH, HEIGHT);
  pen.translate(400, 880);
  pen.rotate(0.2);

  Object.assign(pen, { shadowColor: "#0003", shadowBlur: 14, shadowOffsetX: 7, shadowOffsetY: 9, lineCap: "round" });
  pen.fillStyle = fade("#55872f", "#2c5a24", -220, -LENGTH, 220, 0);
  pen.fill(blade());
  Object.assign(pen, { strokeStyle: "#6c7a2e", lineWidth: 11 });
  pen.stroke(new Path2D("M0 -8Q-2 100 26 190"));
  Object.assign(pen, { shadowColor: "transparent", strokeStyle: "#8fb35588", lineWidth: 4 });
  pen.stroke(veins());

  const bite = new Path2D("M80 -300c10 -30 50 -34 62 -8s-2 44 -26 46s-42 -16 -36 -38z");
  Object.assign(pen, { fillStyle: "#dedcd6", strokeStyle: "#6b5326", lineWidth: 3 });
  pen.fill(bite);
  pen.stroke(bite);

  const photo = await canvas.convertToBlob({ type: "image/jpeg", quality: 0.92 });
  return new File([photo], "example.jpg", { type: photo.type });
}

export const openExample = async () => openPhoto(await examplePhoto(), { source: "example", edits: {} });

/**
 * Analyses the example unseen: Python imports and the browser compiles on first use, which need not be the user's.
 * @param {import("../types.js").Stage} until
 */
export async function rehearse(until) {
  const session = await Session.open(await examplePhoto(), { until, edits: {}, stepwise: true });
  await session.settled();
  session.close();
}
