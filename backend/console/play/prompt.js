// What the turn bar says, and the buttons that it offers, while a play is being put together.

import { markedText } from "../board/faces.js";
import { abilityTitle, costText, entityTitle, modeTitle, whyNot } from "../board/names.js";
import { isOpen } from "../client/options.js";
import { textOf } from "../client/text.js";
import { button, h } from "../shell/dom.js";

/** @import { Catalogue, Entity, PlayOption } from "../client/wire.js" */
/** @import { Naming } from "../board/names.js" */
/** @import { Composer } from "./composer.js" */
/** @import { Draft } from "./draft.js" */

/** @type {Record<string, string>} */
const ASKS = {
  lane: "Choose a lane.",
  cell: "Choose a cell.",
  slot: "Choose its place in the row.",
  place: "Click in the marked area to place it.",
  aim: "Drag in the arena to aim, and let go.",
};

/**
 * @param {Catalogue} catalogue
 * @param {PlayOption} option
 */
function labelOf(catalogue, { ability, mode, cost }) {
  const verb = ability ? abilityTitle(catalogue, ability) : mode ? "" : "Play";
  return [verb, mode && modeTitle(catalogue, mode), costText(catalogue, cost)]
    .filter(Boolean)
    .join(" · ");
}

/**
 * An option's mode or ability, whichever first has a text.
 * @param {Catalogue} catalogue
 * @param {PlayOption} option
 */
const describedBy = ({ modes, abilities }, { mode, ability }) =>
  [modes[mode - 1], abilities[ability - 1]].find((it) => it?.text || it?.live_text.length);

/**
 * @param {Catalogue} catalogue
 * @param {Draft} draft
 */
function askOf(catalogue, { need, option: { pay }, targets, targetLists }) {
  if (need === "amount" && pay)
    return `Pay ${pay.min} to ${pay.max} ${catalogue.resources[pay.resource]}.`;
  if (need !== "target") return ASKS[need];
  if (targetLists.length === 1) return "Choose a target.";
  const upTo = targetLists.some(({ optional }) => optional) ? "up to " : "";
  return `Choose target ${targets.length + 1} of ${upTo}${targetLists.length}.`;
}

/**
 * The browser holds the amount to its range.
 * @param {{ min: number, max: number }} range
 * @param {(paid: number) => void} pay
 */
function amountForm({ min, max }, pay) {
  const amount = h("input", {
    type: "number",
    "aria-label": "Amount",
    min,
    max,
    value: max,
    required: true,
  });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    pay(amount.valueAsNumber);
  };
  return h(
    "form",
    { class: "amount", onsubmit },
    amount,
    h("button", { class: "button primary" }, "Pay"),
  );
}

/**
 * @param {Naming} naming
 * @param {Entity | undefined} entity The one that is selected.
 * @param {PlayOption[]} listed Its options.
 * @param {Draft | undefined} draft
 * @param {Composer} composer
 */
export function promptFor(naming, entity, listed, draft, composer) {
  const { catalogue } = naming;
  const about = draft?.option ?? (listed.length === 1 ? listed[0] : undefined);
  const choices = draft || about ? [] : listed;
  const closed = listed.some(isOpen) ? undefined : listed[0];
  const hintFor = (/** @type {PlayOption} */ option) => {
    const described = describedBy(catalogue, option);
    const spans = entity && described ? textOf(catalogue, entity, described) : [];
    return spans.map(({ text }) => text).join("");
  };
  return [
    h(
      "p",
      {},
      h(
        "b",
        {},
        entityTitle(naming, entity),
        about && about.ability + about.mode > 0 && `: ${labelOf(catalogue, about)}`,
      ),
      " ",
      h(
        "span",
        { class: "ask" },
        draft ? askOf(catalogue, draft) : closed && whyNot(closed.why_not),
      ),
      " ",
      h(
        "span",
        { class: "muted" },
        entity && markedText(textOf(catalogue, entity, about && describedBy(catalogue, about))),
      ),
    ),
    choices.map((option) =>
      button(labelOf(catalogue, option), () => composer.pickOption(option), "option", {
        disabled: !isOpen(option),
        title: isOpen(option) ? hintFor(option) : whyNot(option.why_not),
      }),
    ),
    draft?.need === "target" &&
      draft.isNextTargetOptional &&
      button("No more targets", () => composer.declineTargets(), "primary enough"),
    draft?.need === "amount" &&
      draft.option.pay &&
      amountForm(draft.option.pay, (paid) => composer.pick({ paid })),
    draft?.need === "consent" &&
      button(draft.option.ability ? "Use" : "Play", () => composer.confirm(), "primary consent"),
    button("Back", () => composer.clear(), "quiet"),
  ];
}
