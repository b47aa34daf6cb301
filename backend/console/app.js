// Chooses the page that the address names, and puts the frame around it.

import { overviewPage } from "./overview/page.js";
import { setupPage } from "./play/setup.js";
import { tablePage } from "./play/table.js";
import { libraryPage } from "./replay/library.js";
import { replayPage } from "./replay/page.js";
import * as admin from "./shell/admin.js";
import { button, h } from "./shell/dom.js";
import { languageMenu, offerLanguages } from "./shell/language.js";
import { failure } from "./shell/notices.js";
import { readRoute, rewriteQuery } from "./shell/route.js";
import { signInPage } from "./shell/sign-in.js";

/** @import { Route } from "./shell/route.js" */

const TITLES = { play: "Play", replay: "Replay", overview: "Overview" };
const header = h("header", { class: "top" });
const main = h("main");
let leaving = new AbortController();

/** @param {string} current */
function drawHeader(current) {
  const role = admin.role();
  const tabs = Object.entries(TITLES).filter(
    ([name]) => role === "admin" || (role && name !== "play"),
  );
  const signOut = () => {
    admin.signOut();
    void show();
  };
  header.replaceChildren(
    h(
      "a",
      { class: "brand", href: "#/" },
      h("img", { src: "console/logo.svg", alt: "" }),
      h("span", {}, "Carom"),
    ),
    h(
      "nav",
      { "aria-label": "Pages" },
      tabs.map(([name, title]) =>
        h("a", { href: `#/${name}`, "aria-current": name === current && "page" }, title),
      ),
    ),
    h(
      "div",
      { class: "account" },
      languageMenu,
      role && [h("span", { class: "tag" }, role), button("Sign out", signOut, "quiet")],
    ),
  );
}

/**
 * @param {Route} route
 * @returns {Promise<[name: string, page: (route: Route) => Promise<HTMLElement>]>}
 */
async function choosePage({ name, id, query }) {
  const token = query.get("token");
  // A token must not stay in the address bar or the history.
  if (token) rewriteQuery({});
  const complaint = await admin.resume(token);
  // A seat needs only its player's session, so its link can be given to someone else.
  if (name === "play" && id) return [name, tablePage];
  if (!admin.role()) return ["", async () => signInPage(complaint, show)];
  if (name === "replay") return [name, id ? replayPage : libraryPage];
  if (name === "overview" || admin.role() !== "admin") return ["overview", overviewPage];
  return ["play", setupPage];
}

async function show() {
  leaving.abort();
  leaving = new AbortController();
  const route = readRoute(leaving.signal);
  let content;
  offerLanguages();
  try {
    const [name, page] = await choosePage(route);
    if (route.signal.aborted) return;
    drawHeader(name);
    document.title = `${Object.entries(TITLES).find(([key]) => key === name)?.[1] ?? "Sign in"} · Carom`;
    content = await page(route);
  } catch (error) {
    content = h(
      "div",
      { class: "page narrow" },
      failure(error),
      h("div", {}, button("Try again", show)),
    );
  }
  if (route.signal.aborted) return;
  main.replaceChildren(content);
  scrollTo(0, 0);
  main.querySelector("input[autofocus]")?.closest("input")?.focus();
}

document.body.append(header, main);
addEventListener("hashchange", show);
languageMenu.addEventListener("change", show);
void show();
