// The page of `grundy play --web`. The address holds the moves; the server holds nothing but its tables.

/**
 * @typedef {{outcome: string, text: string | null}} Verdict
 * @typedef {{move: string, label: string, cells: number[]}} Move
 * @typedef {{size: number[], svg: string, spots: number[][]}} Board
 * @typedef {{game: string, solver: string | null, position: string, to_move: string,
 *   side: string | null, points: number[] | null,
 *   moves: Move[], more_moves: boolean, repeats: number | null, result: Verdict | null, board: Board | null}} Scene
 * @typedef {{position: Verdict | null, remoteness: number | null, moves: (Verdict | null)[], best_move: string | null,
 *   proved: boolean, picked: boolean, done: boolean, limit: string | null, error: string | null}} Values
 */

/** @type {Record<string, string>} */
const SIGNS = { win: "▲", draw: "●", loss: "▼" };
/** The most moves that are marked on the board. */
const MOST_MARKS = 300;

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const solverChoice = /** @type {HTMLSelectElement} */ (element("solver"));
const reveal = /** @type {HTMLInputElement} */ (element("reveal"));

/** All the moves, of which the first `at` lead to the position. @type {string[]} */
let line = [];
let at = 0;
/** @type {Scene | null} */
let scene = null;
/** @type {Values | null} */
let values = null;
/** Counts the positions shown, so that a late answer about an earlier one is dropped. */
let visit = 0;
/** Whether the solver moves as soon as it has thought. */
let awaited = false;
/** How many moves the solver has made since the user's last. */
let streak = 0;
/** What to say about the move just played. */
let remark = "";
/** The cell that was clicked, when that did not yet tell the move. @type {number | null} */
let held = null;

/**
 * @param {string} route
 * @returns {Promise<any>}
 */
async function ask(route) {
  const query = new URLSearchParams(line.slice(0, at).map((move) => ["move", move]));
  const response = await fetch(`${route}?${query}`).catch(() => {
    throw new Error("The server does not answer. Is grundy still running?");
  });
  const body = await response.json().catch(() => ({ error: "This game is too long for an address." }));
  if (!response.ok) throw new Error(body.error);
  return body;
}

function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  line = address.getAll("move");
  const asked = Number(address.get("at") ?? line.length);
  at = Number.isInteger(asked) && asked >= 0 ? Math.min(asked, line.length) : line.length;
  solverChoice.value = address.get("solver") ?? "";
  reveal.checked = !address.has("hide");
}

function writeAddress() {
  const address = new URLSearchParams(line.map((move) => ["move", move]));
  if (at < line.length) address.set("at", String(at));
  if (solverChoice.value && solverChoice.value !== (scene?.solver ?? "neither")) address.set("solver", solverChoice.value);
  if (!reveal.checked) address.set("hide", "1");
  history.replaceState(null, "", `#${address}`);
}

/** @param {string | null} message */
function complain(message) {
  element("problem").hidden = !message;
  element("problem").textContent = message;
}

/** Shows the position, and then its values as they are found. */
async function show() {
  const own = ++visit;
  [values, held, awaited] = [null, null, false];
  document.body.dataset.state = "loading";
  writeAddress();
  drawHistory();
  try {
    const found = await ask("/position");
    if (own !== visit) return;
    scene = found;
    solverChoice.value ||= found.solver ?? "neither";
    complain(null);
    drawScene(found);
    awaited ||= isSolversTurn(found);
    for (let pause = 20; own === visit; pause = Math.min(pause * 1.5, 250)) {
      drawValues();
      if (awaited && values?.picked) return solverMoves();
      if (values?.done) return;
      await new Promise((resolve) => setTimeout(resolve, pause));
      const latest = own === visit && (await ask("/values"));
      if (own === visit) values = latest;
    }
  } catch (error) {
    if (own !== visit) return;
    document.body.dataset.state = "failed";
    complain(error instanceof Error ? error.message : String(error));
  }
}

/**
 * The solver waits while the user looks back, and where it would go round for ever on its own.
 * @param {Scene} now
 */
function isSolversTurn(now) {
  const circles = now.repeats !== null && now.repeats <= streak;
  return solverChoice.value === now.to_move && at === line.length && !now.result && !circles;
}

/** @param {Scene} now */
function drawScene(now) {
  document.title = `${now.game} · grundy`;
  element("game").textContent = now.game;
  element("text").textContent = now.position;
  element("text").hidden = Boolean(now.board);
  element("score").hidden = !now.points;
  element("score").textContent = now.points ? `First ${now.points[0]} : ${now.points[1]} Second` : "";
  element("more").hidden = !now.more_moves;
  drawBoard(now);
  const list = element("moves");
  const hadFocus = list.contains(document.activeElement) || document.activeElement === element("moves-title");
  list.replaceChildren(...now.moves.map((move) => {
    const item = listItem(() => userMoves(move.move), span(move.label), span("", "chip"));
    lightsUp(item.children[0], move);
    return item;
  }));
  if (hadFocus) (list.querySelector("button") ?? element("moves-title")).focus();
}

/** @param {Scene} now */
function drawBoard({ board, moves, position }) {
  const svg = element("board");
  svg.toggleAttribute("hidden", !board);
  // The server has escaped all text in it.
  svg.innerHTML = board?.svg ?? "";
  if (!board) return;
  svg.setAttribute("viewBox", `0 0 ${board.size[0]} ${board.size[1]}`);
  svg.setAttribute("aria-label", position);
  svg.style.maxWidth = `${board.size[0] * 1.5}px`;
  for (const group of svg.querySelectorAll("[data-cell]")) {
    const cell = Number(group.getAttribute("data-cell"));
    if (!moves.some((move) => move.cells.includes(cell))) continue;
    group.classList.add("playable");
    group.addEventListener("click", () => clickCell(cell));
    group.addEventListener("pointerenter", () => light(meant(cell)?.cells ?? [cell]));
    group.addEventListener("pointerleave", () => light([]));
  }
  if (moves.length > MOST_MARKS) return;
  moves.forEach((move, place) => {
    if (move.cells.length === 0) return;
    // Moves that begin on one cell are told apart by where they end.
    const shared = moves.some((other) => other !== move && other.cells[0] === move.cells[0]);
    const [from, to] = [move.cells[0], move.cells[move.cells.length - 1]].map((cell) => board.spots[cell]);
    const pull = shared || (move.cells.length === 2 && meant(move.cells[0]) !== move) ? 0.45 : 0;
    const mark = shape("g", { "data-place": place });
    mark.setAttribute("transform", `translate(${from.map((start, axis) => start + (to[axis] - start) * pull)})`);
    mark.append(shape("rect", { y: -10, height: 20, rx: 10 }), shape("text", { y: 4 }));
    mark.addEventListener("click", () => userMoves(move.move));
    lightsUp(mark, move);
    svg.append(mark);
  });
}

/**
 * The move that a click on a cell means: the only one there, or the smallest if it begins there.
 * @param {number} cell
 */
function meant(cell) {
  const cells = held === null ? [cell] : [cell, held];
  const moves = (scene?.moves ?? []).filter((move) => cells.every((it) => move.cells.includes(it)));
  moves.sort((a, b) => a.cells.length - b.cells.length);
  if (moves.length <= 1) return moves[0];
  if (moves[0].cells.length === moves[1].cells.length) {
    const begun = moves.filter((move) => held !== null && held !== cell && move.cells[0] === held);
    return begun.length === 1 ? begun[0] : undefined;
  }
  const beginning = moves.filter((move) => move.cells[0] === cell);
  return held !== null || (beginning.length === 1 && beginning[0] === moves[0]) ? moves[0] : undefined;
}

/** @param {number} cell */
function clickCell(cell) {
  const move = meant(cell);
  if (move) return userMoves(move.move);
  held = held === cell ? null : cell;
  light([]);
}

/** @param {number[]} cells */
function light(cells) {
  for (const group of document.querySelectorAll("[data-cell]")) {
    const cell = Number(group.getAttribute("data-cell"));
    group.classList.toggle("lit", cell === held || cells.includes(cell));
  }
}

/**
 * @param {Element} target
 * @param {Move} move
 */
function lightsUp(target, move) {
  for (const event of ["pointerenter", "focus"]) target.addEventListener(event, () => light(move.cells));
  for (const event of ["pointerleave", "blur"]) target.addEventListener(event, () => light([]));
}

/** @param {Verdict} verdict */
function signed({ outcome, text }) {
  return text === null ? "" : (outcome === "win" ? "+" : "") + text.replace("-", "−");
}

function drawValues() {
  if (!scene) return;
  document.body.dataset.state = values?.done ? "done" : "thinking";
  if (values?.error) complain(values.error);
  scene.moves.forEach(({ move }, place) => {
    const worth = values?.moves[place];
    const best = reveal.checked && Boolean(values?.proved && values.picked) && values?.best_move === move;
    const outcome = worth?.outcome ?? "unknown";
    const button = element("moves").children[place].children[0];
    const words = worth ? `${SIGNS[outcome]} ${outcome} ${signed(worth)}` : values?.done ? "unproved" : "…";
    button.classList.toggle("best", best);
    button.children[1].className = `chip ${outcome}`;
    button.children[1].textContent = reveal.checked ? words.trim() : "";
    const mark = document.querySelector(`[data-place="${place}"]`);
    if (!mark) return;
    const text = worth ? signed(worth) || SIGNS[outcome] : values?.done ? "?" : "…";
    const width = Math.max(20, 8 + 7 * text.length);
    mark.setAttribute("class", best ? "mark best" : "mark");
    mark.toggleAttribute("hidden", !reveal.checked);
    set(mark.children[0], { class: outcome, x: -width / 2, width });
    mark.children[1].textContent = text;
  });
  drawStatus(scene);
}

/** @param {Scene} now */
function drawStatus(now) {
  const [turn, verdict] = [element("turn"), now.result ?? values?.position];
  const winner = (verdict?.outcome === "win") === (now.to_move === "first") ? "first" : "second";
  const size = verdict?.text?.replace("-", "");
  const margin = size && (size !== "1" || now.points) ? ` by ${size}` : "";
  const ending = verdict?.outcome === "draw" ? "it is a draw" : `the ${winner} player wins${margin}`;
  let words = "";
  if (now.result) {
    delete turn.dataset.player;
    say(turn, `The game is over: ${ending}.`);
  } else {
    // Left has the first player's colour, whoever begins.
    turn.dataset.player = now.side ? (now.side === "left" ? "first" : "second") : now.to_move;
    say(turn, `The ${now.to_move} player${now.side ? ` (${now.side === "left" ? "Left" : "Right"})` : ""} is to move.`);
    const plies = values?.remoteness ? ` in ${values.remoteness} ${values.remoteness === 1 ? "ply" : "plies"}` : "";
    if (verdict && verdict.outcome !== "unknown") words = reveal.checked ? `With perfect play, ${ending}${plies}.` : "";
    else words = values?.limit ? `This position is too big to solve: ${values.limit}.` : "Solving…";
  }
  say(element("verdict"), `${remark} ${words}`.trim());
  say(element("go"), awaited ? "Move now" : "Solver moves");
  enable("go", !now.result);
}

function drawHistory() {
  const list = element("history");
  const focused = [...list.querySelectorAll("button")].findIndex((button) => button === document.activeElement);
  list.replaceChildren(...line.map((move, ply) => {
    const item = listItem(() => step(ply + 1), span(move));
    item.children[0].classList.toggle("ahead", ply >= at);
    if (ply + 1 === at) item.children[0].setAttribute("aria-current", "step");
    return item;
  }));
  list.querySelectorAll("button")[focused]?.focus();
  element("played").hidden = line.length === 0;
  enable("restart", at > 0);
  enable("back", at > 0);
  enable("forward", at < line.length);
}

/** @param {string} move */
function play(move) {
  line = line[at] === move && solverChoice.value === "neither" ? line : [...line.slice(0, at), move];
  at += 1;
  show();
}

/** @param {string} move */
function userMoves(move) {
  // The moves on show may be those of the position before.
  if (document.body.dataset.state === "loading") return;
  [streak, remark] = [0, ""];
  play(move);
}

function solverMoves() {
  if (!values?.best_move) return;
  streak += 1;
  remark = `The solver played ${values.best_move}${values.proved ? "" : ", which is unproved"}.`;
  play(values.best_move);
}

/** The first request lets the solver think; a second takes the move that it has. */
function requestMove() {
  if (scene?.result) return;
  if (values?.picked || (awaited && values?.best_move)) return solverMoves();
  awaited = true;
  if (scene && document.body.dataset.state !== "loading") drawStatus(scene);
}

/** @param {number} ply */
function step(ply) {
  if (ply < 0 || ply > line.length || ply === at) return;
  [at, streak, remark] = [ply, 0, ""];
  show();
}

/**
 * @param {string} text
 * @param {string} [className]
 */
function span(text, className = "") {
  return Object.assign(document.createElement("span"), { textContent: text, className });
}

/**
 * @param {() => void} action
 * @param {Element[]} content
 */
function listItem(action, ...content) {
  const [item, button] = [document.createElement("li"), document.createElement("button")];
  button.append(...content);
  button.addEventListener("click", action);
  item.append(button);
  return item;
}

/**
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 */
function shape(name, attributes) {
  return set(document.createElementNS(element("board").namespaceURI, name), attributes);
}

/**
 * @param {Element} target
 * @param {Record<string, string | number>} attributes
 */
function set(target, attributes) {
  for (const [name, value] of Object.entries(attributes)) target.setAttribute(name, String(value));
  return target;
}

/**
 * Leaves unchanged text alone, which a screen reader would read again.
 * @param {Element} target
 * @param {string} text
 */
function say(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/**
 * A disabled button would lose the keyboard's focus, so it only says that it is.
 * @param {string} id
 * @param {boolean} enabled
 */
function enable(id, enabled) {
  element(id).setAttribute("aria-disabled", String(!enabled));
}

/** @type {Record<string, [string, () => void]>} */
const CONTROLS = {
  Home: ["restart", () => step(0)],
  ArrowLeft: ["back", () => step(at - 1)],
  ArrowRight: ["forward", () => step(at + 1)],
  s: ["go", requestMove],
};
for (const [id, action] of Object.values(CONTROLS)) element(id).addEventListener("click", action);
document.addEventListener("keydown", (event) => {
  const control = CONTROLS[event.key] ?? CONTROLS[event.key.toLowerCase()];
  if (!control || event.ctrlKey || event.metaKey || event.altKey || event.target === solverChoice) return;
  event.preventDefault();
  control[1]();
});
solverChoice.addEventListener("change", show);
reveal.addEventListener("change", () => {
  writeAddress();
  if (document.body.dataset.state !== "loading") drawValues();
});
window.addEventListener("hashchange", () => {
  readAddress();
  show();
});
readAddress();
show();
