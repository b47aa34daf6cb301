// The language in which a game's own texts are shown. The console's own words stay English.

import { fill, h, set } from "./dom.js";
import { select } from "./widgets.js";

/** @import { Catalogue } from "../client/wire.js" */

const KEY = "carom.language";

/** Holds the menu, while the page is about a game that has several languages. */
export const languageMenu = h("span", { class: "language" });

/** A tag, or "" for each game's own language. */
export const chosenLanguage = () => localStorage.getItem(KEY) ?? "";

/**
 * A choice is stored before its `change` event reaches `languageMenu`.
 * @param {Catalogue} [game]
 */
export function offerLanguages(game) {
  const tags = game?.languages ?? [];
  const menu = select(
    tags.map((tag) => [tag, tag]),
    game?.language,
  );
  set(menu, {
    "aria-label": "Language",
    title: "The language of the game’s texts",
    onchange: () => localStorage.setItem(KEY, menu.value),
  });
  fill(languageMenu, tags.length > 1 && menu);
}
