// The phone's back camera as a stream, and a still from it.

/** @type {Record<string, string>} */
const REFUSALS = {
  NotAllowedError: "The camera was not allowed. Allow it in the browser's settings, or use the phone camera.",
  NotFoundError: "This device has no camera that the page can use.",
  NotReadableError: "Another app is using the camera.",
};

export async function openCamera() {
  if (!navigator.mediaDevices) throw new Error("Live view needs HTTPS. Use the phone camera.");
  return navigator.mediaDevices.getUserMedia({
    video: { facingMode: "environment", width: { ideal: 1920 }, height: { ideal: 1440 } },
  });
}

/** @param {Error} error */
export const describeRefusal = (error) => REFUSALS[error.name] ?? error.message;

/**
 * The frame on show, so that the photo is exactly what the user aimed.
 * @param {HTMLVideoElement} video
 */
export async function capture(video) {
  const canvas = new OffscreenCanvas(video.videoWidth, video.videoHeight);
  canvas.getContext("2d")?.drawImage(video, 0, 0);
  const photo = await canvas.convertToBlob({ type: "image/jpeg", quality: 0.95 });
  const time = new Date().toLocaleString("sv").replaceAll(":", "").replace(" ", "-"); // Swedish dates are ISO 8601
  return new File([photo], `leaf-${time}.jpg`, { type: photo.type });
}
