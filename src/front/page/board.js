// The board: its cells, the marks of the moves on it, and which move some clicks mean.

import { element, once, set } from "./dom.js";

/**
 * @typedef {import("./address.js").Move} Move
 * @typedef {import("./address.js").Scene} Scene
 */

/** The most moves that are marked on the board. */
const MOST_MARKS = 300;
/** How far the board may shrink and grow. One that would have to be smaller scrolls instead. */
const [SMALLEST, LARGEST] = [0.7, 1.5];

export class Board {
  svg = element("board");
  /** The moves in their order, and then those that can also be made from the other end of a heap. @type {Move[]} */
  moves = [];
  /** The cells that have been clicked, while they do not yet tell the move. @type {number[]} */
  held = [];
  /** The room that the board has needed so far. It never shrinks, so that nothing jumps. */
  frame = [0, 0];

  /**
   * @param {() => boolean} isOpen Whether the user may move now.
   * @param {(move: string) => void} play
   * @param {() => void} waits Called when clicks are held, or let go.
   */
  constructor(isOpen, play, waits) {
    this.isOpen = isOpen;
    this.play = play;
    this.waits = waits;
  }

  /** @param {Scene} scene */
  draw({ board, moves, position }) {
    const { svg } = this;
    const mirrored = moves.filter((move) => move.mirror.length > 0).map((move) => ({ ...move, cells: move.mirror }));
    this.moves = [...moves, ...mirrored];
    this.held = [];
    svg.classList.remove("holding");
    // The server has escaped all text in it.
    svg.innerHTML = board?.svg ?? "";
    this.frame = this.frame.map((side, axis) => Math.max(side, board?.size[axis] ?? 0));
    const [width, height] = this.frame;
    svg.toggleAttribute("hidden", width === 0);
    if (!board) return;
    set(svg, { viewBox: `0 0 ${width} ${height}`, "aria-label": position });
    const scale = Math.max(1, Math.min(LARGEST, (0.55 * innerHeight) / height));
    Object.assign(svg.style, { minWidth: `${width * SMALLEST}px`, maxWidth: `${width * scale}px` });
    for (const [cell, group] of this.cells()) {
      group.classList.toggle("last", board.last.includes(cell));
      if (!this.moves.some((move) => move.cells.includes(cell))) continue;
      group.classList.add("playable");
      group.addEventListener("click", () => this.click(cell));
      group.addEventListener("pointerenter", () => this.light(this.meant([...this.held, cell])?.cells ?? [cell]));
      group.addEventListener("pointerleave", () => this.light([]));
    }
    if (moves.length <= MOST_MARKS) moves.forEach((move, place) => this.addMark(move, place, board.spots));
  }

  /** @returns {[number, Element][]} */
  cells() {
    return [...this.svg.querySelectorAll("[data-cell]")].map((it) => [Number(it.getAttribute("data-cell")), it]);
  }

  /**
   * @param {Move} move
   * @param {number} place
   * @param {number[][]} spots
   */
  addMark(move, place, spots) {
    const { cells } = move;
    if (cells.length === 0) return;
    // Moves that begin on one cell are told apart by where they end.
    const pull = cells.length > 1 && this.meant([cells[0]]) !== move ? 0.45 : 0;
    const [from, to] = [spots[cells[0]], spots[cells[cells.length - 1]]];
    const shape = (/** @type {string} */ name) => document.createElementNS(this.svg.namespaceURI, name);
    const transform = `translate(${from.map((start, axis) => start + (to[axis] - start) * pull)})`;
    const mark = set(shape("g"), { "data-place": place, role: "button", tabindex: 0, transform });
    mark.append(set(shape("rect"), { y: -10, height: 20, rx: 10 }), set(shape("text"), { y: 4 }));
    mark.addEventListener("click", once(() => this.play(move.move)));
    mark.addEventListener("keydown", (event) => {
      if (!["Enter", " "].includes(/** @type {KeyboardEvent} */ (event).key)) return;
      event.preventDefault();
      this.play(move.move);
    });
    this.lightsUp(mark, move);
    this.svg.append(mark);
  }

  /**
   * Says on the board what a move is worth.
   * @param {number} place
   * @param {{long: string, short: string, outcome: string, best: boolean, hidden: boolean}} worth
   */
  mark(place, { long, short, outcome, best, hidden }) {
    const mark = this.svg.querySelector(`[data-place="${place}"]`);
    if (!mark) return;
    const width = Math.max(20, 8 + 7 * short.length);
    set(mark, { class: best ? "mark best" : "mark", "aria-label": `${this.moves[place].label}: ${long}` });
    mark.toggleAttribute("hidden", hidden);
    set(mark.children[0], { class: outcome, x: -width / 2, width });
    mark.children[1].textContent = short;
  }

  /**
   * The moves that these clicks may mean. After the first, those that begin with them in order go first.
   * @param {number[]} clicks
   */
  options(clicks) {
    const begun = this.moves.filter(({ cells }) => clicks.every((cell, at) => cells[at] === cell));
    if (clicks.length > 1 && begun.length > 0) return begun;
    return this.moves.filter(({ cells }) => clicks.every((cell) => cells.includes(cell)));
  }

  /**
   * The move that they do mean: the only option, or else the smallest. That must be the only one to begin
   * on a single click, or have had all its cells clicked.
   * @param {number[]} clicks
   */
  meant(clicks) {
    const options = this.options(clicks).sort((a, b) => a.cells.length - b.cells.length);
    const [smallest, next] = options;
    if (!next) return smallest;
    if (smallest.cells.length === next.cells.length) return undefined;
    const begins = (/** @type {Move} */ move) => move.cells[0] === clicks[0];
    const isSure = clicks.length > 1
      ? smallest.cells.length <= new Set(clicks).size
      : begins(smallest) && options.filter(begins).length === 1;
    return isSure ? smallest : undefined;
  }

  /** @param {number} cell */
  click(cell) {
    if (!this.isOpen()) return;
    const more = [...this.held, cell];
    const clicks = this.options(more).length > 0 ? more : [cell];
    const move = this.meant(clicks);
    // A second click on a cell lets go.
    this.hold(move || (clicks === more && this.held.includes(cell)) ? [] : clicks);
    if (move) this.play(move.move);
  }

  /**
   * Keeps some clicks, and shows the cells that could come next.
   * @param {number[]} clicks
   */
  hold(clicks) {
    this.held = clicks;
    const next = new Set(clicks.length > 0 ? this.options(clicks).flatMap((move) => move.cells) : []);
    for (const [cell, group] of this.cells()) group.classList.toggle("next", next.has(cell) && !clicks.includes(cell));
    this.svg.classList.toggle("holding", clicks.length > 0);
    this.light([]);
    this.waits();
  }

  /** @param {number[]} cells */
  light(cells) {
    for (const [cell, group] of this.cells()) {
      group.classList.toggle("lit", this.held.includes(cell) || cells.includes(cell));
    }
  }

  /**
   * @param {Element} target
   * @param {Move} move
   */
  lightsUp(target, move) {
    for (const event of ["pointerenter", "focus"]) target.addEventListener(event, () => this.light(move.cells));
    for (const event of ["pointerleave", "blur"]) target.addEventListener(event, () => this.light([]));
  }
}
