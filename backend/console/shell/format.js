// Numbers, times and identifiers as words.

export const DAY_MS = 86_400_000;

/**
 * "hero_power" as "Hero power".
 * @param {string} name
 */
export const words = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

/** @param {number} ms */
export function duration(ms) {
  if (ms < 1_000) return `${ms < 10 ? Number(ms.toFixed(1)) : Math.round(ms)} ms`;
  if (ms < 60_000) return `${Number((ms / 1_000).toFixed(1))} s`;
  if (ms < 3_600_000) return `${Math.floor(ms / 60_000)} min`;
  if (ms < 2 * DAY_MS) return `${Math.floor(ms / 3_600_000)} h`;
  return `${Math.floor(ms / DAY_MS)} days`;
}

/** @param {number} ms In its two largest units, as "2:05", "3 h 20 min" or "29 d 23 h". */
export function countdown(ms) {
  const seconds = Math.ceil(ms / 1_000);
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (hours >= 24) return `${Math.floor(hours / 24)} d ${hours % 24} h`;
  if (hours > 0) return `${hours} h ${minutes % 60} min`;
  return `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {number} at */
export const dateTime = (at) =>
  new Date(at).toLocaleString([], {
    month: "short",
    day: "numeric",
    hour: "2-digit",
    minute: "2-digit",
  });

/**
 * When a day begins and ends here, which is not 24 hours apart when the clocks change.
 * @param {string} date Such as "2026-03-14". Anything else gives NaN twice.
 */
export const localDay = (date) => ["00:00", "24:00"].map((time) => Date.parse(`${date}T${time}`));

/** @param {number} at In UTC, to the millisecond, as the log has it. */
export const instant = (at) => new Date(at).toISOString().slice(11, 23);

/** @param {number} at As `instant`, after its date. */
export const datedInstant = (at) => `${new Date(at).toISOString().slice(0, 10)} ${instant(at)}`;

/** @param {string[]} names As "Ada, Bo and Cy". */
export const listed = (names) => new Intl.ListFormat("en-GB").format(names);
