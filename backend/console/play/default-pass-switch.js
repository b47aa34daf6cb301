// The tick box for passing by default, which lasts until the tab closes.

import { h } from "../shell/dom.js";

/** @import { Match } from "../client/match.js" */

const KEY = "carom.pass-by-default";

/** @param {Match} match */
export function defaultPassSwitch(match) {
  const onchange = () => {
    sessionStorage.setItem(KEY, box.checked ? "on" : "");
    match.setPassByDefault(box.checked);
  };
  const box = h("input", { type: "checkbox", checked: !!sessionStorage.getItem(KEY), onchange });
  match.setPassByDefault(box.checked);
  const title = "This is quicker, but the other seats can tell that you had nothing.";
  return h("label", { class: "default-pass", title }, box, "Pass when I have nothing to play");
}
