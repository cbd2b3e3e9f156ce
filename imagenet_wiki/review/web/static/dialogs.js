// The page's one modal dialog, and two uses of it: asking for a line of text, and sharing a link.

import { allowReadingTime } from "./pace.js";
import {
  $,
  button,
  element,
  errorMessage,
  fill,
  input,
  loadForTab,
  saveForTab,
  serverInfo,
} from "./page.js";

// An answer within this time of a submitted text is a second Enter, or more of the text.
const PAUSE_AFTER_TEXT_MS = 600;

export const dialog = /** @type {HTMLDialogElement} */ ($("dialog"));

/** Return the box in which the dialog asks for text, or null if it asks for none. */
export function dialogTextBox() {
  return /** @type {HTMLInputElement | null} */ (dialog.querySelector("form input"));
}

/**
 * Show `content` in the dialog, in place of whatever it held, and move the focus there.
 * `style` is its CSS class: "", "wide", or "required" for a dialog that the user cannot dismiss.
 */
export function openDialog(title, content, style = "") {
  const canDismiss = style !== "required";
  const closeButton = canDismiss && button("Close", "Esc", () => dialog.close(), "quiet");
  const body = element("div.body", { tabIndex: -1 }, content);
  fill(dialog, element("div.top", {}, element("h2", {}, title), closeButton), body);
  dialog.className = style;
  dialog.setAttribute("aria-label", title);
  dialog.oncancel = (event) => {
    if (!canDismiss) event.preventDefault();
  };
  // A browser lets a second Esc close even a dialog that refused the first.
  dialog.onclose = () => {
    if (dialog.className === "required") dialog.showModal();
  };
  // A selection that is dragged past the edge also ends in a click on the backdrop.
  let wasPressedOnBackdrop = false;
  dialog.onpointerdown = (event) => {
    wasPressedOnBackdrop = event.target === dialog;
  };
  dialog.onclick = (event) => {
    const isOnBackdrop = wasPressedOnBackdrop && event.target === dialog;
    if (isOnBackdrop && !dialogTextBox()) dialog.close();
  };
  if (!dialog.open) dialog.showModal();
  /** @type {HTMLElement} */ (body.querySelector("input[type=text]") ?? body).focus();
}

/**
 * Ask for one line of text, and pass it to the async function `onSubmit`. If that fails, the dialog
 * stays open and shows why. `inputProperties` are set on the text box, and `style` is as for
 * `openDialog`. Until the text is submitted, the tab keeps it under `draftKey` for the next time.
 */
export function askForText({
  title,
  draftKey,
  inputProperties,
  submitLabel,
  onSubmit,
  style = "",
}) {
  const textBox = input({ type: "text", required: true, "aria-label": title, ...inputProperties });
  textBox.value = loadForTab(draftKey) || textBox.value;
  textBox.oninput = () => saveForTab(draftKey, textBox.value);
  const problem = element("p.problem", { role: "alert" });
  let isSending = false;

  async function onsubmit(event) {
    event.preventDefault();
    if (isSending) return;
    isSending = true;
    try {
      await onSubmit(textBox.value);
      saveForTab(draftKey, null);
      allowReadingTime(PAUSE_AFTER_TEXT_MS);
      // The dialog may have been given other content in the meantime.
      if (!textBox.isConnected) return;
      // Without its "required" class, the dialog can close.
      dialog.className = "";
      dialog.close();
    } catch (error) {
      problem.textContent = errorMessage(error);
      isSending = false;
    }
  }

  const submitButton = element("button.primary", {}, submitLabel);
  openDialog(title, [element("form.line", { onsubmit }, textBox, submitButton), problem], style);
}

/**
 * Show an address of this page for sending to a colleague, and copy it if the browser allows that.
 * `subject` says what the address leads to. The server's token is added to the address.
 */
export function shareLink(subject, address) {
  const url = new URL(address, location.origin);
  url.searchParams.set("token", serverInfo.token);
  const textBox = input({ type: "text", value: url.href, readOnly: true, "aria-label": "Address" });
  const advice = element("p.dim", {}, "It holds the token, so whoever has it can read and decide.");
  openDialog(`The address of ${subject}`, [element("div.line", {}, textBox), advice]);
  textBox.select();
  navigator.clipboard
    ?.writeText(url.href)
    .then(() => advice.prepend("Copied. "))
    .catch(() => {
      // The address is selected, so the user can still copy it.
    });
}
