// The page's entry point. It opens the view that the address names, passes keys on to that view,
// and keeps in touch with the server.
// The addresses are / (the queue), /class/ID, /grid/matches, /grid/none and /table.

/** @import { View } from "./page.js" */

import { drawProse } from "./articles.js";
import { askForText, dialog, dialogTextBox, openDialog } from "./dialogs.js";
import { reportWhenExportEnds } from "./export.js";
import { gridView } from "./grid.js";
import {
  endReadingTime,
  ignoreIfTyping,
  inputTime,
  isTooEarly,
  recordInput,
  recordTextKey,
  showIgnored,
} from "./pace.js";
import {
  $,
  element,
  failedView,
  fill,
  loadForTab,
  saveForTab,
  serverInfo,
  setFooter,
  showMessage,
  showNotice,
  showingErrors,
} from "./page.js";
import { reviewView } from "./review.js";
import {
  dropQueuedActions,
  get,
  hasUnsettledAnswer,
  isBusy,
  ping,
  post,
  startPinging,
} from "./server.js";
import { tableView } from "./table.js";

// This repeats a limit in bodies.py.
const MAX_NAME_CHARACTERS = 60;
const HELP_KEYS = ["?", "h"];
const DIALOG_CLOSING_KEYS = ["q", "r", "?"];
// This matches the keys that only move the highlight: the arrows, j and k.
const MOVEMENT_KEYS = /^(Arrow|[jk]$)/;

// Each row of the help has keys, with spaces between them, and what they do.
const HELP_ROWS = [
  ["Enter a", "accept the highlighted candidate, or the ticked ones"],
  ["1–9 0", "pick that candidate"],
  ["↑ ↓ k j", "move the highlight"],
  ["m Space", "choose several: tick each with its digit or Space, then press Enter"],
  ["c", "list the article's sections, to pick one"],
  ["b", "accept the article, as one on something more general"],
  ["n", "decide that the class has no article"],
  ["s", "skip, and decide nothing"],
  ["g", "after the last class, go through the skipped ones"],
  ["/", "search. Tab types the class's names, and ↓ goes to the results"],
  ["Esc", "back to the list before"],
  ["r o", "read the article here, or open it on the wiki"],
  ["t", "add a note"],
  ["u", "undo, as many steps as you like"],
  ["q", "leave the queue, and open the table of all classes"],
];

/** @type {View | undefined} */
let currentView;
// This is true from the moment that the server answers again until the next check has finished.
let hasServerReturned = false;

// Views

/** Open the view that the address names. If it fails to load, show the error in its place. */
async function openView() {
  const [, section, ...rest] = location.pathname.split("/");
  // In the queue too, the address is that of the class on screen. Any other way to a class's
  // address is a "visit", which shows that class and leaves the queue as it is.
  const isVisit = section === "class" && !history.state?.inQueue;
  const viewName = section === "grid" || section === "table" ? section : "review";
  const gridKind = rest[0];
  if (isVisit) highlightNavLink("");
  else highlightNavLink(viewName === "grid" ? gridKind : viewName);
  // Without a name, the dialog that asks for it must stay.
  if (serverInfo.reviewer) dialog.close();
  dropQueuedActions();
  // Before the first view, the wait is that after entering a name, which must hold.
  if (currentView) endReadingTime();
  showIgnored("");
  setFooter();
  const root = element(`div.view.${viewName}`);
  fill($("main"), root);
  try {
    if (viewName === "table") {
      currentView = tableView(root, navigate);
    } else if (viewName === "grid") {
      currentView = gridView(root, gridKind, navigate);
    } else {
      const visitedId = isVisit ? decodeURIComponent(rest.join("/")) : null;
      currentView = reviewView(root, visitedId, navigate);
    }
    await currentView.load();
  } catch (error) {
    showFailure(root, error);
  }
}

/** Replace the view in `root` by its error. Its keys would answer what is no longer on screen. */
function showFailure(root, error) {
  if (!root.isConnected) return;
  currentView = undefined;
  fill(root, failedView(error));
  setFooter();
}

/** Mark as current the header's link whose `data-view` is `name`, and no other link. */
function highlightNavLink(name) {
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("data-view") === name ? "page" : null;
  }
}

/** Go to another address of this page without a reload. The table gets its last filters back. */
function navigate(address) {
  const target = address === "/table" ? (loadForTab("table") ?? address) : address;
  history.pushState(null, "", target);
  showMessage("");
  return openView();
}

// Dialogs

/** Open a dialog with the keys, and add the guidelines for reviewers when they arrive. */
async function showHelp() {
  const rows = HELP_ROWS.map(([keys, description]) => {
    const keyCaps = keys.split(" ").map((key) => element("kbd", {}, key));
    return [element("dt", {}, keyCaps), element("dd", {}, description)];
  });
  const guidelines = element("div.prose");
  openDialog("Keys and guidelines", [element("dl.keys", {}, rows), guidelines], "wide");
  fill(guidelines, drawProse(await get("guidelines")));
}

function setReviewer(name) {
  serverInfo.reviewer = name;
  $("#reviewer").textContent = name;
}

/** Ask for the reviewer's name, and then call `onNamed`. Someone without a name cannot decline. */
function askForName(onNamed = () => {}) {
  async function saveName(name) {
    const reply = await post("name", { name });
    setReviewer(reply.reviewer);
    // The timeout lets the dialog close first.
    setTimeout(onNamed);
  }
  askForText({
    title: "Your name",
    draftKey: "name",
    inputProperties: {
      value: serverInfo.reviewer ?? "",
      maxLength: MAX_NAME_CHARACTERS,
      placeholder: "It is kept with each decision",
    },
    submitLabel: "Continue",
    onSubmit: saveName,
    style: serverInfo.reviewer ? "" : "required",
  });
}

// Keys and clicks

/** Run a key's action, unless the key is typing, or is meant for a control. */
function onKeyDown(event) {
  recordInput(event);
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  // A dialog that has just closed keeps the focus until the next frame.
  const target = event.target.closest("dialog:not([open])") ? document.body : event.target;
  // Enter and Space press the control that has the focus.
  const isOnControl = target.closest("a, button, summary, input");
  const pressesControl = isOnControl && (key === "Enter" || key === " ");

  // While a dialog asks for text, keys go to its box wherever the focus has slipped.
  const textBox = dialog.open && dialogTextBox();
  if (textBox && !pressesControl && key !== "Tab" && key !== "Shift") textBox.focus();
  if (textBox || target.closest("input:not([type=checkbox]), select")) {
    recordTextKey(key);
    return;
  }

  const action = actionFor(key);
  if (ignoreIfTyping(key, Boolean(action))) {
    event.preventDefault();
    return;
  }
  if (!action || pressesControl) return;
  event.preventDefault();
  // A key that is held down moves the highlight, but does not decide class after class.
  const mayRepeat = MOVEMENT_KEYS.test(key) && !isBusy();
  if (event.repeat && !mayRepeat) return;
  showIgnored("");
  showingErrors(action);
}

/** Return the function that a key runs, or undefined if the key does nothing now. */
function actionFor(key) {
  if (dialog.open) return DIALOG_CLOSING_KEYS.includes(key) ? () => dialog.close() : undefined;
  return HELP_KEYS.includes(key) ? showHelp : currentView?.actionFor(key);
}

/**
 * Take the focus from what was clicked, and swallow a second click that finds a new screen.
 * This runs before the element's own handler, which may open a dialog that gives the focus back.
 */
function beforeClick(event) {
  recordInput(event);
  showIgnored("");
  // The count is 0 for a control that was pressed with the keyboard.
  const clickCount = event.detail;
  // If what was clicked kept the focus, Enter would press it again.
  if (clickCount > 0 && !dialog.open) {
    event.target.closest("a, button, summary, input[type=checkbox]")?.blur();
  }
  if (clickCount > 1 && isTooEarly(inputTime()) && !event.target.closest(".again")) {
    event.stopPropagation();
    event.preventDefault();
  }
}

/** Follow a link within this page without a reload, unless it is to open in a new tab or window. */
function onLinkClick(event) {
  const link = event.target.closest("a[href^='/']:not([download], [target])");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  navigate(link.getAttribute("href"));
}

// The server

/**
 * Ping the server, and act on its reply. This never redraws a class or a grid under the reviewer,
 * unless their own answer, whose reply was lost, turns out to have been saved.
 */
async function checkServer() {
  const { reviewer, version, saved } = await ping(currentView?.classIds?.() ?? []);
  if (reviewer !== serverInfo.reviewer) {
    showNotice(`Your answers go under the name ${reviewer} from here on.`, false);
    setReviewer(reviewer);
  }
  // `saved` is null if no answer was in doubt, and "" if that answer was not saved.
  if (saved) {
    const root = $("main .view");
    await currentView?.load().catch((error) => showFailure(root, error));
    showMessage(`Saved, though the reply was lost: ${saved}`);
  } else if (saved === "") {
    showMessage("The server is back. Your last answer was not saved.", true);
  }
  // A view that failed to load while the server was gone gets another try.
  if (hasServerReturned && $("main .failed")) await openView();
  hasServerReturned = false;
  await currentView?.onPing?.(version);
  reportWhenExportEnds();
}

// Starting

/** Open the first view and start the regular pings. The reviewer must have a name by now. */
async function startReviewing() {
  addEventListener("popstate", openView);
  addEventListener("server-back", () => {
    hasServerReturned = true;
    showMessage("The server is back.");
  });
  if (hasUnsettledAnswer()) await showingErrors(checkServer);
  startPinging(checkServer);
  openView();
  if (serverInfo.damaged.length > 0) {
    const lineNumbers = serverInfo.damaged.join(", ");
    showMessage(`Line ${lineNumbers} of the log is half-written. The rest is kept.`, true);
  }
}

/** Take the token out of the address, so that it stays out of the history. A cookie has it now. */
function removeTokenFromAddress() {
  const address = new URL(location.href);
  // An address with a token may be that of another review, whose queue this tab has not seen.
  if (address.searchParams.has("token")) saveForTab("queue", null);
  address.searchParams.delete("token");
  history.replaceState(history.state, "", address);
}

/** Set the page up, and start reviewing as soon as the reviewer's name is known. */
async function startPage() {
  removeTokenFromAddress();
  Object.assign(serverInfo, await get("about"));
  addEventListener("keydown", onKeyDown);
  addEventListener("click", beforeClick, { capture: true });
  addEventListener("click", onLinkClick);
  $("#help").onclick = () => showingErrors(showHelp);
  $("#reviewer").onclick = () => askForName();
  document.body.classList.toggle("is-audit", Boolean(serverInfo.audit));
  setReviewer(serverInfo.reviewer);
  if (serverInfo.reviewer) await startReviewing();
  else askForName(startReviewing);
}

showingErrors(startPage);
