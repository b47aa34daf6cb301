// Turns an arena by quarters, to fill the screen and to bring the viewer's side near.

/** @import { Area, Point } from "../client/wire.js" */

/** For each quarter turn: the screen's x and y (which grows downwards) of the arena's x and y. */
const TURNS = [
  [1, 0, 0, -1],
  [0, 1, 1, 0],
  [-1, 0, 0, 1],
  [0, -1, -1, 0],
];
/** Turning an arena on its side has to make it this much larger. */
const WORTH_TURNING = 1.15;

export class Projection {
  #matrix;
  #centre;

  /**
   * @param {Area} bounds
   * @param {{ width: number, height: number }} room In pixels.
   * @param {Point | undefined} home Goes to the bottom or the left. Without it, y stays up.
   * @param {boolean} [hasFourSides] Whether the arena is a square with a seat on every side.
   */
  constructor({ min, max }, room, home, hasFourSides = false) {
    const [wide, tall] = [max.x - min.x, max.y - min.y];
    const upright = Math.min(room.width / wide, room.height / tall);
    const sideways = Math.min(room.width / tall, room.height / wide);
    this.#centre = { x: (min.x + max.x) / 2, y: (min.y + max.y) / 2 };
    const sitsSideways = hasFourSides && home?.y === this.#centre.y;
    const turn = sitsSideways || (home && sideways > upright * WORTH_TURNING) ? 1 : 0;
    /** Pixels to a thousandth of a unit. */
    this.scale = (turn ? sideways : upright) || 1;
    this.width = (turn ? tall : wide) * this.scale;
    this.height = (turn ? wide : tall) * this.scale;
    this.#matrix = TURNS[turn];
    const seen = home && this.toScreen(home);
    if (seen && seen.y - this.height / 2 < seen.x - this.width / 2) this.#matrix = TURNS[turn + 2];
  }

  /** @param {Point} point */
  toScreen(point) {
    const [a, b, c, d] = this.#matrix;
    const [x, y] = [
      (point.x - this.#centre.x) * this.scale,
      (point.y - this.#centre.y) * this.scale,
    ];
    return { x: a * x + c * y + this.width / 2, y: b * x + d * y + this.height / 2 };
  }

  /** @param {Point} pixel */
  toArena(pixel) {
    const [a, b, c, d] = this.#matrix;
    const [x, y] = [
      (pixel.x - this.width / 2) / this.scale,
      (pixel.y - this.height / 2) / this.scale,
    ];
    return { x: a * x + b * y + this.#centre.x, y: c * x + d * y + this.#centre.y };
  }

  /** The same mapping, for SVG. */
  get transform() {
    const { x, y } = this.toScreen({ x: 0, y: 0 });
    return `matrix(${this.#matrix.map((value) => value * this.scale).join(" ")} ${x} ${y})`;
  }
}
