import assert from "node:assert/strict";
import { test } from "node:test";

import { PlayOption } from "../../../backend/console/client/wire.js";
import { Draft } from "../../../backend/console/play/draft.js";

test("a target is not offered if a later one would be left with nothing", () => {
  const further_targets = [{ ids: [5, 6] }, { ids: [6] }, { ids: [4, 7], optional: true }];
  const draft = new Draft(PlayOption({ targets: [4, 5, 6, 7], further_targets }));
  const offered = [];
  for (const id of [4, 5, 6]) {
    offered.push(draft.openTargets);
    draft.targets.push(id);
  }
  assert.deepEqual([...offered, draft.openTargets], [[4, 7], [5], [6], [7]]);
  assert.deepEqual([draft.need, draft.isNextTargetOptional], ["target", true]);
  draft.hasEnoughTargets = true;
  assert.equal(draft.need, "consent");
  assert.deepEqual([draft.play.target, draft.play.further_targets], [4, { ids: [5, 6] }]);
});

test("a draft asks for each part of its option once, and not for an amount that is fixed", () => {
  const option = {
    entity: 3,
    mode: 2,
    lanes: [2],
    cells: [9],
    slots: 3,
    place_area: 1,
    aim: "AIM_KIND_DIRECTION",
  };
  const picks = { paid: 0, lane: 2, cell: 9, slot: 0, place: { x: 0, y: 4 }, aim: { x: 5, y: 0 } };
  const draft = new Draft(PlayOption({ ...option, pay: { max: 4 } }));
  const needs = Object.entries(picks).map(([part, value]) => {
    const { need } = draft;
    Object.assign(draft.picks, { [part]: value });
    return need;
  });
  assert.deepEqual(
    [...needs, draft.need],
    ["amount", "lane", "cell", "slot", "place", "aim", "consent"],
  );
  assert.deepEqual(draft.play, { entity: 3, ability: 0, mode: 2, target: undefined, ...picks });

  const fixed = new Draft(PlayOption({ pay: { min: 2, max: 2 }, slots: 1 }));
  assert.deepEqual([fixed.need, fixed.play.paid], ["consent", 2]);
});
