// What every view shares: helpers that make elements, and the frame around the view (the header's
// progress bar, the notice, and the footer with its message).
// Text reaches the page only as text nodes, so that nothing is ever read as markup.

/** @import { Progress, ServerInfo } from "./protocol" */

/**
 * A view is what fills the page between the header and the footer: a class, a grid or the table.
 * @typedef {object} View
 * @property {() => Promise<unknown>} load Fetches the view's content, and draws it.
 * @property {(key: string) => (() => unknown) | undefined} actionFor Returns what a key does.
 * @property {() => string[]} [classIds] Returns the classes on screen, which stay reserved.
 * @property {(version: string) => unknown} [onPing] Gets the data's version after each ping.
 */

// Percentages are rounded down. Without this, 0.29 * 100 = 28.999… would show as 28%.
const ROUNDING_TOLERANCE = 1e-6;

/** What the server said of itself when the page opened. */
export const serverInfo = /** @type {ServerInfo} */ ({});

// Text

export const formatCount = (count) => count.toLocaleString("en");

/** Write 0.796 as "79%". Rounded down, a value under a threshold never reads as reaching it. */
export const formatPercent = (share) => `${Math.floor(share * 100 + ROUNDING_TOLERANCE)}%`;

export const capitalise = (text) => text[0].toUpperCase() + text.slice(1);

export const classAddress = (id) => `/class/${encodeURIComponent(id)}`;

export const errorMessage = (error) => (error instanceof Error ? error.message : String(error));

// Storage

/** Keep a JSON value for this tab, through reloads. */
export function saveForTab(key, value) {
  sessionStorage.setItem(key, JSON.stringify(value ?? null));
}

/** Return what `saveForTab` has kept under this key, or null. */
export function loadForTab(key) {
  return JSON.parse(sessionStorage.getItem(key) ?? "null");
}

// Elements

/** Return the first element of the page that matches a CSS selector. */
export const $ = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/**
 * Make an element from a tag with CSS classes, as in `element("a.quiet", { href }, "text")`.
 * A property with a hyphen in its name is set as an attribute. Children are as for `fill`.
 * @returns {HTMLElement}
 */
export function element(tagWithClasses, properties = {}, ...children) {
  const [tag, ...classes] = tagWithClasses.split(".");
  const created = document.createElement(tag);
  created.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) created.setAttribute(name, value);
    else created[name] = value;
  }
  return fill(created, children);
}

/**
 * Replace an element's children, and return the element. A child is a node, a string, or a nested
 * array of them. A child that is null, false or "" is left out.
 * @param {HTMLElement} parent
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return parent;
}

export const input = (properties) => /** @type {HTMLInputElement} */ (element("input", properties));

/**
 * Make a button that runs `action`. `key` is the keyboard shortcut to show on it, or "".
 * `style` holds CSS classes, joined by dots. The second click of a double click would land on the
 * next class, so it does nothing, unless the style is "again".
 */
export function button(text, key, action, style = "") {
  const onclick = (event) => {
    event.stopPropagation();
    const isRepeatedClick = event.detail > 1;
    if (!isRepeatedClick || style === "again") showingErrors(action);
  };
  const children = [key && keyHint(key), element("span", {}, text)];
  const created = element(`button.${style}`, { type: "button", onclick }, children);
  return /** @type {HTMLButtonElement} */ (created);
}

/** Make the picture of a key, which a screen reader skips. */
export const keyHint = (key) => element("kbd", { "aria-hidden": true }, key);

/** Draw the error of a view that could not be loaded, with links to the other views. */
export function failedView(error) {
  const links = [
    element("a", { href: "/" }, "Go to the queue"),
    element("a", { href: "/table" }, "See all the classes"),
  ];
  const heading = element("h1", {}, errorMessage(error));
  return element("div.empty.failed", {}, heading, element("p.line", {}, links));
}

/**
 * Call `redraw`. If that replaces the link or button that has the focus, give the focus to its new
 * copy, or else to the control that has taken its place.
 */
export function keepingFocus(redraw) {
  const listControls = () => [...document.querySelectorAll("a, button")];
  const identify = (control) => control.getAttribute("href") ?? control.textContent;
  const focused = document.activeElement;
  const place = focused ? listControls().indexOf(focused) : -1;
  redraw();
  if (place === -1 || focused?.isConnected) return;
  const controls = listControls();
  const copy = controls.find((control) => identify(control) === identify(focused));
  const successor = /** @type {HTMLElement | undefined} */ (copy ?? controls[place]);
  successor?.focus({ preventScroll: true });
}

// The frame

/** Run an action, which may be async. If it fails, show its error in the footer. */
export async function showingErrors(action) {
  try {
    await action();
  } catch (error) {
    showMessage(errorMessage(error), true);
  }
}

/** Show a message in the footer, in place of the last message. */
export function showMessage(text, isProblem = false) {
  $("#message").textContent = text ?? "";
  $("#message").classList.toggle("problem", isProblem);
}

/** Show a message at the top of the page. It stays there, in every view, until it is dismissed. */
export function showNotice(text, isProblem) {
  const notice = $("#notice");
  const dismiss = () => {
    notice.hidden = true;
  };
  const message = element(isProblem ? "span.problem" : "span", {}, text);
  fill(notice, message, button("Dismiss", "", dismiss, "small"));
  notice.hidden = false;
}

/**
 * Replace the footer's controls. The last message stays, between `left` and `right`.
 * @param {any[]} left Any of these that are false are left out.
 * @param {Node[]} right
 */
export function setFooter(left = [], right = []) {
  const message = $("#message");
  for (const child of [...$("footer").children]) {
    if (child !== message) child.remove();
  }
  message.before(...left.filter(Boolean));
  message.after(...right);
}

/**
 * Update the header's progress bar, and the text beside it.
 * @param {Progress} progress
 */
export function showProgress({ done, total, seconds_per_class: secondsPerClass }) {
  const [bar, count, pace] = $("#progress").children;
  const prefix = serverInfo.audit ? "Audit: " : "";
  $("#progress").hidden = total === 0;
  Object.assign(bar, { max: total || 1, value: done });
  count.textContent = `${prefix}${formatCount(done)} of ${formatCount(total)} done`;
  pace.textContent = secondsPerClass ? `${secondsPerClass.toFixed(1)} s a class` : "";
}
