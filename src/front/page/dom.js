// Small helpers for the document.

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} text
 * @param {string} [className]
 */
export function span(text, className = "") {
  return Object.assign(document.createElement("span"), { textContent: text, className });
}

/**
 * @param {(event: Event) => void} action
 * @param {Element[]} content
 */
export function button(action, ...content) {
  const made = document.createElement("button");
  made.append(...content);
  made.addEventListener("click", action);
  return made;
}

/** @param {Element[]} content */
export function listItem(...content) {
  const item = document.createElement("li");
  item.append(...content);
  return item;
}

/**
 * @param {Element} target
 * @param {Record<string, string | number>} attributes
 */
export function set(target, attributes) {
  for (const [name, value] of Object.entries(attributes)) target.setAttribute(name, String(value));
  return target;
}

/**
 * Leaves unchanged text alone, which a screen reader would read again.
 * @param {string} id
 * @param {string} text
 */
export function say(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/**
 * A disabled button would lose the keyboard's focus, so it only says that it is.
 * @param {Element} target
 * @param {boolean} enabled
 */
export function enable(target, enabled) {
  target.setAttribute("aria-disabled", String(!enabled));
}

/**
 * A listener that leaves out the second half of a double click, which would land on the next position.
 * @param {() => void} action
 */
export const once = (action) => (/** @type {Event} */ event) => {
  if (!(event instanceof MouseEvent && event.detail > 1)) action();
};
