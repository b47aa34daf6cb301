// Reading a seat's options.

/** @import { PlayOption } from "./wire.js" */

/** @param {PlayOption} option */
export const isOpen = (option) => option.why_not === "REJECTION_CODE_UNSPECIFIED";
