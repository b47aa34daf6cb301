// The nodes, the engine version that each one knows, and whether an upgrade is waiting.

import { flag, list, message, number, text } from "../client/shape.js";
import { h } from "../shell/dom.js";
import { dateTime } from "../shell/format.js";
import { table } from "../shell/widgets.js";

export const NodeList = message({
  nodes: list(
    message({
      node_id: text,
      url: text,
      started_at: number,
      alive: flag,
      matches: number,
      engine_version: number,
    }),
  ),
  unowned_matches: number,
  engine_version: number,
});

/** @param {[label: string, value: number | string][]} figures */
const tally = (figures) =>
  h(
    "dl",
    { class: "quantiles" },
    figures.map(([label, value]) =>
      h("div", {}, h("dt", {}, label), h("dd", {}, value.toLocaleString())),
    ),
  );

/**
 * In a rolling deploy, the answer may come from a node of release 0.1.0, which gives no versions.
 * @param {number} version
 */
const versionOrDash = (version) => version || "–";

/** @param {ReturnType<typeof NodeList>} list */
function upgradeNotice({ nodes, engine_version: database }) {
  const known = nodes.filter(({ alive }) => alive).map(({ engine_version }) => engine_version);
  const newest = Math.max(database, ...known);
  if (newest === database) return null;
  const older = known.filter((version) => version < newest).length;
  const olderNodes = older === 1 ? "the older node" : `the ${older} older nodes`;
  return h(
    "p",
    { class: "upgrade", role: "status" },
    h("b", {}, `An upgrade to engine version ${newest} is waiting. `),
    older ? `Replace ${olderNodes}, and then run ` : "Every node is ready for it. Run ",
    h("code", {}, "carom upgrade"),
    " once you are sure that you will not roll back.",
  );
}

/** @param {ReturnType<typeof NodeList>} list */
export const drawNodes = (list) => [
  upgradeNotice(list),
  tally([
    ["Alive", list.nodes.filter(({ alive }) => alive).length],
    ["Live matches", list.nodes.reduce((sum, { matches }) => sum + matches, list.unowned_matches)],
    ["On no node", list.unowned_matches],
    ["Engine version", versionOrDash(list.engine_version)],
  ]),
  table(
    ["Node", "Started", "Knows version", "Matches"],
    list.nodes.map(({ node_id, url, started_at, alive, matches, engine_version }) => [
      h(
        "span",
        { class: `state ${alive ? "good" : "bad"}`, title: node_id },
        url,
        !alive && " (gone)",
      ),
      h("span", { class: "muted" }, dateTime(started_at)),
      versionOrDash(engine_version),
      matches,
    ]),
    "No node holds a lease.",
  ),
];
