// Who sits in each seat, in which team, and how the viewer stands to them. It touches no page.

import { words } from "../shell/format.js";

/** @import { SeatInfo } from "../client/wire.js" */

export class Roster {
  /**
   * @param {SeatInfo[]} seats
   * @param {number} near The viewer's seat.
   */
  constructor(seats, near = 0) {
    const given = seats.map(({ name, bot }) =>
      bot ? `${words(bot)} bot` : name || "Unnamed player",
    );
    /** By seat. Namesakes are told apart by their seats. */
    this.names = given.map((name, seat) =>
      given.indexOf(name) === given.lastIndexOf(name) ? name : `${name} #${seat}`,
    );
    /** By seat, from 1. */
    this.teamOf = seats.map(({ team }, seat) => team || seat + 1);
    /** The seats of each team, in the order of the teams' first seats. */
    this.teams = [...new Set(this.teamOf)].map((team) =>
      [...seats.keys()].filter((seat) => this.teamOf[seat] === team),
    );
    this.near = near;
    /** The other seats, round the table from the viewer. */
    this.others = seats.slice(1).map((_, step) => (near + step + 1) % seats.length);
  }

  /**
   * Such as "Team 2", or "" where every seat plays alone.
   * @param {number} seat
   */
  teamTitle(seat) {
    return this.teams.length < this.names.length ? `Team ${this.teamOf[seat]}` : "";
  }

  /**
   * @param {number} seat
   * @returns {"near" | "ally" | "far"}
   */
  sideOf(seat) {
    if (seat === this.near) return "near";
    return this.teamOf[seat] === this.teamOf[this.near] ? "ally" : "far";
  }

  /**
   * The style variable that gives an element a seat's colour. Each opposing team has its own.
   * @param {number} seat
   */
  tint(seat) {
    const side = this.sideOf(seat);
    const opponents = this.others.filter((other) => this.sideOf(other) === "far");
    const teams = [...new Set(opponents.map((other) => this.teamOf[other]))];
    const place = teams.indexOf(this.teamOf[seat]) + 1;
    return { "--side": place > 1 ? `var(--far-${place})` : `var(--${side})` };
  }
}
