// A play that is being put together from one option: what has been picked, and what comes next. It
// touches no page.

/** @import { Play, PlayOption, Point } from "../client/wire.js" */
/** @typedef {{ paid?: number, lane?: number, cell?: number, slot?: number, place?: Point, aim?: Point }} Picks */

/**
 * Whether each list can be given an id that no other has, and that is not `taken`.
 * @param {number[][]} lists
 * @param {number[]} taken
 */
function canFill(lists, taken) {
  /** @type {Map<number, number[]>} */
  const holders = new Map();
  /** @type {(list: number[], tried: Set<number>) => boolean} */
  const assign = (list, tried) =>
    list.some((id) => {
      if (tried.has(id)) return false;
      tried.add(id);
      const holder = holders.get(id);
      if (holder && !assign(holder, tried)) return false;
      holders.set(id, list);
      return true;
    });
  return lists.every((list) => assign(list, new Set(taken)));
}

export class Draft {
  /** @type {number[]} */
  targets = [];
  /** Whether the player has declined the optional targets that are left. */
  hasEnoughTargets = false;
  /** @type {Picks} */
  picks = {};
  /** One list of ids for each target that the play may have. */
  targetLists;

  /** @param {PlayOption} option */
  constructor(option) {
    const { targets, further_targets, pay } = option;
    this.option = option;
    this.targetLists = targets.length
      ? [{ ids: targets, optional: false }, ...further_targets]
      : [];
    if (pay && pay.min === pay.max) this.picks.paid = pay.min;
  }

  /** The ids that the next target may be. None of them leaves a later target with nothing to pick. */
  get openTargets() {
    const [next, ...later] = this.targetLists.slice(this.targets.length);
    if (!next || this.hasEnoughTargets) return [];
    const firstOptional = later.findIndex(({ optional }) => optional);
    const needed = (firstOptional < 0 ? later : later.slice(0, firstOptional)).map(
      ({ ids }) => ids,
    );
    return next.ids.filter(
      (id) => !this.targets.includes(id) && canFill(needed, [...this.targets, id]),
    );
  }

  get isNextTargetOptional() {
    return this.targetLists[this.targets.length]?.optional ?? false;
  }

  /** What the play still lacks. With "consent" it is whole. */
  get need() {
    const { option, picks } = this;
    if (this.openTargets.length) return "target";
    if (option.pay && picks.paid === undefined) return "amount";
    if (option.lanes.length && !picks.lane) return "lane";
    if (option.cells.length && !picks.cell) return "cell";
    if (option.slots > 1 && picks.slot === undefined) return "slot";
    if (option.place_area && !picks.place) return "place";
    if (option.aim !== "AIM_KIND_UNSPECIFIED" && !picks.aim) return "aim";
    return "consent";
  }

  /** @returns {Partial<Play>} */
  get play() {
    const { entity, ability, mode } = this.option;
    const [target, ...ids] = this.targets;
    return {
      entity,
      ability,
      mode,
      target,
      ...(ids.length > 0 && { further_targets: { ids } }),
      ...this.picks,
    };
  }
}
