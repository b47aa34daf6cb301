// One HTTP call, and how it fails.

import { LEVEL } from "./level.js";
import { HTTP_MS } from "./limits.js";
import { maybe, number } from "./shape.js";
import { Ban } from "./wire.js";

/** The server's refusal. `status` is 0 and `code` is "unreachable" if no answer came. */
export class Problem extends Error {
  /**
   * @param {number} status
   * @param {string} code
   * @param {string} detail
   * @param {any} [body] The answer's JSON.
   */
  constructor(status, code, detail, body) {
    super(detail);
    this.name = "Problem";
    this.status = status;
    this.code = code;
    /** With "banned". */
    this.ban = maybe(Ban)(body?.ban);
    /** With "update_required". */
    this.lowest_build = maybe(number)(body?.lowest_build);
  }
}

/**
 * With a `body`, a call is a POST.
 * @typedef {{ method?: string, token?: string, body?: object, timeoutMs?: number, signal?: AbortSignal }} CallOptions
 */

/**
 * @param {string} server Such as "https://play.example.com".
 * @param {string} path From "/".
 * @param {CallOptions} [options]
 * @returns {Promise<Response>} Only a successful one.
 */
export async function call(server, path, options = {}) {
  const { token, body, method = body ? "POST" : "GET", timeoutMs = HTTP_MS } = options;
  const headers = new Headers({ "carom-level": String(LEVEL) });
  if (token) headers.set("authorization", `Bearer ${token}`);
  if (body) headers.set("content-type", "application/json");
  const timeout = AbortSignal.timeout(timeoutMs);
  const signal = options.signal ? AbortSignal.any([options.signal, timeout]) : timeout;
  const response = await fetch(server + path, {
    method,
    headers,
    signal,
    body: JSON.stringify(body),
  }).catch(() => {
    throw new Problem(0, "unreachable", `The server at ${server} does not answer.`);
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => undefined);
  throw new Problem(
    response.status,
    problem?.code ?? "",
    problem?.detail ?? `The server answered ${response.status}.`,
    problem,
  );
}
