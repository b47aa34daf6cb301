// Carom's web client, over `carom.v1.json`. This folder imports nothing from outside itself.

export { formatAllows, instructionOf } from "./catalogue.js";
export { Problem } from "./http.js";
export { Player } from "./player.js";
export { keyframesOf, placeAt } from "./path.js";
export { placingOf } from "./placing.js";
export { textOf } from "./text.js";
export { applyDelta } from "./view.js";
