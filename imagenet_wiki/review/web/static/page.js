// The frame that every view shares. Text reaches the page only as text nodes.

/** @import { Welcome, Progress } from "./protocol" */
/**
 * @typedef {object} View
 * @property {() => Promise<unknown>} load
 * @property {(key: string) => (() => unknown) | undefined} action what a key does
 * @property {() => string[]} [classes] those that no one else should be handed
 * @property {(version: string) => unknown} [logIsAt] told after every ping
 */

const DOUBLE_MS = 600;

export const $ = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
export const dialog = /** @type {HTMLDialogElement} */ ($("dialog"));
export const about = /** @type {Welcome} */ ({}); // what the server said when the page opened
export const number = (value) => value.toLocaleString("en");
// Rounded down, so that a confidence under the threshold never reads as the threshold.
export const percent = (value) => `${Math.floor(value * 100 + 1e-6)}%`;
export const classAddress = (id) => `/class/${encodeURIComponent(id)}`;
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** What this tab remembers through a reload. */
export const recall = (key) => JSON.parse(sessionStorage.getItem(key) ?? "null");
export const remember = (key, value) => sessionStorage.setItem(key, JSON.stringify(value ?? null));

/** `h("a.quiet", {href}, "text")`. Children that are null, false or empty are left out.
 * @returns {HTMLElement} */
export function h(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(properties)) {
    if (key.includes("-")) element.setAttribute(key, value);
    else element[key] = value;
  }
  return fill(element, children);
}

export const input = (properties) => /** @type {HTMLInputElement} */ (h("input", properties));

/** @param {HTMLElement} element */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** The second click of a double click would land on the next class, so it does nothing, unless the
 * button's style is `again`. */
export function button(text, key, action, style = "") {
  const onclick = (event) => {
    event.stopPropagation();
    if (event.detail < 2 || style === "again") attempt(action);
  };
  const hint = key && h("kbd", { "aria-hidden": true }, key);
  const element = h(`button.${style}`, { type: "button", onclick }, hint, h("span", {}, text));
  return /** @type {HTMLButtonElement} */ (element);
}

export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    tell(messageOf(error), true);
  }
}

export function tell(text, isProblem = false) {
  $("#message").textContent = text ?? "";
  $("#message").classList.toggle("problem", isProblem);
}

/** A message that stays, in every view, until it is dismissed. */
export function notify(text, isProblem) {
  const dismiss = button("Dismiss", "", () => ($("#notice").hidden = true), "small");
  fill($("#notice"), h(`span.${isProblem ? "problem" : ""}`, {}, text), dismiss).hidden = false;
}

let hushed = { until: 0, keys: /^/ };

/** For a moment, these keys and a second click were meant for what has just left the screen.
 * The two keys that begin typing always work, or else what is typed would be answers. */
export function hush(keys = /^[^/t]/) {
  hushed = { until: performance.now() + DOUBLE_MS, keys };
}

export const isHushed = (key = "Enter") =>
  performance.now() < hushed.until && hushed.keys.test(key);

/** The foot of the page: these on either side of the last message, which stays where it is. */
export function setFooter(/** @type {any[]} */ left = [], /** @type {Node[]} */ right = []) {
  const message = $("#message");
  for (const other of [...$("footer").children]) if (other !== message) other.remove();
  message.before(...left.filter(Boolean));
  message.after(...right);
}

/** @param {Progress} progress */
export function showProgress({ done, total, seconds_per_class: seconds }) {
  const [bar, place, pace] = $("#progress").children;
  $("#progress").hidden = !total;
  Object.assign(bar, { max: total || 1, value: done });
  place.textContent = `${about.audit ? "Audit: " : ""}${number(done)} of ${number(total)} done`;
  pace.textContent = seconds ? `${seconds.toFixed(1)} s a class` : "";
}

export function openDialog(title, content, style = "") {
  const close = style !== "required" && button("Close", "Esc", () => dialog.close(), "quiet");
  const body = h("div.body", { tabIndex: -1 }, content);
  fill(dialog, h("div.top", {}, h("h2", {}, title), close), body).className = style;
  dialog.setAttribute("aria-label", title);
  dialog.oncancel = (event) => close || event.preventDefault();
  // A browser lets a second Esc close even a dialog that refused the first.
  dialog.onclose = () => dialog.className === "required" && dialog.showModal();
  dialog.onclick = (event) => {
    if (close && event.target === dialog) dialog.close(); // The backdrop was clicked.
  };
  if (!dialog.open) dialog.showModal();
  /** @type {HTMLElement} */ (body.querySelector("input[type=text]") ?? body).focus();
}

/** One line of text. The dialog stays open, with the reason, if `submit` fails. */
export function ask(title, properties, verb, submit, style = "") {
  const line = input({ type: "text", required: true, "aria-label": title, ...properties });
  const problem = h("p.problem", { role: "alert" });
  let isSending = false;
  const onsubmit = async (event) => {
    event.preventDefault();
    if (isSending) return;
    isSending = true;
    try {
      await submit(line.value);
      hush(/^Enter$/);
      if (!line.isConnected) return;
      dialog.className = "";
      dialog.close();
    } catch (error) {
      problem.textContent = messageOf(error);
      isSending = false;
    }
  };
  const form = h("form.line", { onsubmit }, line, h("button.primary", {}, verb));
  openDialog(title, [form, problem], style);
}

/** An address of this page for a colleague. */
export function share(title, address) {
  const url = new URL(address, location.origin);
  url.searchParams.set("token", about.token);
  const line = input({ type: "text", value: url.href, readOnly: true, "aria-label": "Address" });
  const advice = h("p.dim", {}, "It holds the token, so whoever has it can read and decide.");
  openDialog(`The address of ${title}`, [h("div.line", {}, line), advice]);
  line.select();
  navigator.clipboard?.writeText(url.href).then(
    () => advice.prepend("Copied. "),
    () => {},
  );
}
