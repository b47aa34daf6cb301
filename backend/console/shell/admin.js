// Who is signed in, and the calls made with their token.

import { fetchCatalogue } from "../client/catalogue.js";
import { call, Problem } from "../client/http.js";
import { chosenLanguage } from "./language.js";

/** Whatever comes before /console, so that a proxy may serve Carom under a path. */
export const SERVER = new URL(".", location.href).href.slice(0, -1);

const KEY = "carom.token";
/** @type {{ token: string, role: "admin" | "support" } | undefined} */
let account;

export const role = () => account?.role;

/**
 * @param {string} token
 * @param {boolean} remember Beyond this tab.
 */
export async function signIn(token, remember) {
  const refused = new Problem(
    401,
    "bad_token",
    "That is neither the admin token nor the support token.",
  );
  if (!/^[ -~]+$/.test(token)) throw refused;
  const response = await call(SERVER, "/v1/admin/role", { token }).catch((error) => {
    throw error.status === 401 ? refused : error;
  });
  account = { token, role: (await response.json()).role };
  sessionStorage.setItem(KEY, token);
  if (remember) localStorage.setItem(KEY, token);
}

/**
 * Signs in with a link's token or a kept one. Gives the server's complaint, if it is refused.
 * @param {string | null} linked
 */
export async function resume(linked) {
  const token = linked ?? sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);
  if (!token || token === account?.token) return undefined;
  try {
    await signIn(token, false);
  } catch (error) {
    if (!(error instanceof Problem) || error.status !== 401) throw error;
    if (!linked) signOut();
    return error;
  }
}

export function signOut() {
  account = undefined;
  sessionStorage.clear();
  localStorage.removeItem(KEY);
}

/**
 * @param {string} path
 * @param {{ method?: string, body?: object }} [options]
 */
export const request = (path, options) => call(SERVER, path, { ...options, token: account?.token });

/**
 * @param {string} path
 * @param {{ method?: string, body?: object }} [options]
 * @returns {Promise<any>}
 */
export const json = async (path, options) => (await request(path, options)).json();

/** @param {string} hash */
export const catalogue = (hash) => fetchCatalogue(SERVER, hash, chosenLanguage());
