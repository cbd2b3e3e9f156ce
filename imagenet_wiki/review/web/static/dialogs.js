// The page's one modal dialog, and two uses of it: asking for a line of text, and sharing a link.

import { $, button, element, errorMessage, fill, input, pauseInput, serverInfo } from "./page.js";

export const dialog = /** @type {HTMLDialogElement} */ ($("dialog"));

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
  dialog.onclick = (event) => {
    const isOnBackdrop = event.target === dialog;
    if (canDismiss && isOnBackdrop) dialog.close();
  };
  if (!dialog.open) dialog.showModal();
  /** @type {HTMLElement} */ (body.querySelector("input[type=text]") ?? body).focus();
}

/**
 * Ask for one line of text, and pass it to the async function `onSubmit`. If that fails, the dialog
 * stays open and shows why. `inputProperties` are set on the text box, and `style` is as for
 * `openDialog`.
 */
export function askForText({ title, inputProperties, submitLabel, onSubmit, style = "" }) {
  const textBox = input({ type: "text", required: true, "aria-label": title, ...inputProperties });
  const problem = element("p.problem", { role: "alert" });
  let isSending = false;

  async function onsubmit(event) {
    event.preventDefault();
    if (isSending) return;
    isSending = true;
    try {
      await onSubmit(textBox.value);
      // A second Enter would otherwise accept a candidate of the class behind the dialog.
      pauseInput(/^Enter$/);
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
