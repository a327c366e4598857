/**
 * ISO 8601 in the device's own zone, such as 2026-05-17T09:30:00+02:00.
 * @param {Date} date
 */
export function withZone(date) {
  const minutes = -date.getTimezoneOffset();
  const clock = new Date(date.getTime() + minutes * 60_000).toISOString().slice(0, 19);
  return `${clock}${minutes < 0 ? "-" : "+"}${new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16)}`;
}

/**
 * A time as the clock showed it there, in the user's language.
 * @param {string} iso
 */
export function readableTime(iso) {
  return new Date(iso.slice(0, 19)).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}
