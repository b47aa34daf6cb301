// A square or hex grid: its cells with their terrain, and what stands on each.

import { arrange, h, set } from "../shell/dom.js";
import { hueOf } from "./art.js";
import { cellTitle, titleOf } from "./names.js";

/** @import { Catalogue, Entity, Grid } from "../client/wire.js" */

/** The height of a hexagon that is 1 wide. */
const HEX_HEIGHT = 2 / Math.sqrt(3);

/**
 * The size of a grid, and the top left corner of each cell that it has, in widths of a cell and
 * with y growing downwards.
 * @param {Grid} grid
 */
export function layOut({ shape, columns, rows, missing }) {
  const isHex = shape === "GRID_SHAPE_HEX";
  const cellHeight = isHex ? HEX_HEIGHT : 1;
  const rowStep = isHex ? HEX_HEIGHT * 0.75 : 1;
  const cells = Array.from({ length: columns * rows }, (_, index) => {
    const row = Math.floor(index / columns) + 1;
    const shift = isHex && row % 2 === 0 ? 0.5 : 0;
    return { cell: index + 1, x: (index % columns) + shift, y: (rows - row) * rowStep };
  });
  return {
    width: columns + (isHex && rows > 1 ? 0.5 : 0),
    height: (rows - 1) * rowStep + cellHeight,
    cellHeight,
    cells: cells.filter(({ cell }) => !missing.includes(cell)),
  };
}

export class GridField {
  #cells;

  /**
   * @param {Catalogue} catalogue
   * @param {Grid} grid
   */
  constructor(catalogue, grid) {
    const { width, height, cellHeight, cells } = layOut(grid);
    this.#cells = cells.map(({ cell, x, y }) => {
      const terrain = catalogue.cards[(grid.terrain[cell - 1] ?? 0) - 1];
      const name = [
        `Cell ${cellTitle(catalogue, cell)}`,
        terrain && titleOf(terrain),
        terrain?.text,
      ]
        .filter(Boolean)
        .join(", ");
      const plot = h(
        "button",
        { class: "plot", "aria-label": name, title: name, tabindex: -1 },
        terrain && titleOf(terrain),
      );
      const occupants = h("div", { class: "occupants" });
      const element = h(
        "div",
        {
          class: terrain ? "cell terrain" : "cell",
          "data-cell": cell,
          "--x": x,
          "--y": y,
          "--hue": terrain && hueOf(terrain),
        },
        plot,
        occupants,
      );
      return { cell, element, plot, occupants };
    });
    const shape = grid.shape === "GRID_SHAPE_HEX" ? "hex" : "square";
    this.element = h(
      "div",
      { class: `grid ${shape}`, role: "group", "aria-label": "Grid" },
      h(
        "div",
        { class: "cells", "--wide": width, "--tall": height, "--cell-height": cellHeight },
        this.#cells.map(({ element }) => element),
      ),
    );
  }

  /**
   * @param {Entity[]} entities
   * @param {(entity: Entity) => HTMLElement} pieceOf
   */
  show(entities, pieceOf) {
    for (const { cell, occupants } of this.#cells)
      arrange(occupants, entities.filter((entity) => entity.cell === cell).map(pieceOf));
  }

  /**
   * @param {number[]} open The cells that may be chosen.
   * @param {number[]} picked
   * @param {boolean} [numbered] Whether to show the order of the picks.
   */
  offer(open, picked, numbered = false) {
    for (const { cell, element, plot } of this.#cells) {
      element.classList.toggle("target", open.includes(cell));
      element.classList.toggle("selected", picked.includes(cell));
      set(element, { "data-order": numbered && picked.includes(cell) && picked.indexOf(cell) + 1 });
      set(plot, { tabindex: open.includes(cell) ? 0 : -1 });
    }
  }
}
