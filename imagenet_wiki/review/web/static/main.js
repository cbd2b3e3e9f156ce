// Which view an address shows, and where a key goes.

/** @import { View } from "./page.js" */

import { followExport } from "./export.js";
import { gridView } from "./grid.js";
import {
  $,
  about,
  ask,
  attempt,
  dialog,
  fill,
  h,
  hush,
  isHushed,
  messageOf,
  openDialog,
  recall,
  remember,
  setFooter,
  tell,
} from "./page.js";
import { prose } from "./parts.js";
import { reviewView } from "./review.js";
import { dropWaiting, get, isWaiting, keepInTouch, ping, post } from "./server.js";
import { tableView } from "./table.js";

const KEYS = [
  ["Enter a", "accept the highlighted candidate, or the ticked ones"],
  ["1–9 0", "pick that candidate"],
  ["↑ ↓ k j", "move the highlight"],
  ["m Space", "choose several: tick each with its digit or Space, then press Enter"],
  ["c", "list the article's sections, to pick one"],
  ["b", "accept the article, as one on something more general"],
  ["n", "decide that the class has no article"],
  ["s", "skip, and decide nothing"],
  ["/", "search. Tab types the class's names, and ↓ goes to the results"],
  ["Esc", "back to the candidates"],
  ["r o", "read the article here, or open it on the wiki"],
  ["t", "add a note"],
  ["u", "undo, as many steps as you like"],
  ["q", "leave the queue, and open the table of all classes"],
];

/** @type {View | undefined} */
let view;

async function open() {
  const [, first, ...rest] = location.pathname.split("/");
  const name = { grid: rest[0], table: "table" }[first] ?? "review";
  // In the queue, the address is that of the class on screen. Only a visit to one leaves the queue.
  const isVisit = first === "class" && !history.state?.inQueue;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("data-view") === name && !isVisit ? "page" : null;
  }
  if (about.reviewer) dialog.close();
  dropWaiting();
  setFooter();
  const root = h(`div.view.${first === "grid" ? "grid" : name}`);
  fill($("main"), root);
  try {
    if (name === "table") view = tableView(root, go);
    else if (name !== "review") view = gridView(root, name, go);
    else view = reviewView(root, isVisit ? decodeURIComponent(rest.join("/")) : null, go);
    await view.load();
  } catch (error) {
    const links = [
      h("a", { href: "/" }, "Go to the queue"),
      h("a", { href: "/table" }, "See all the classes"),
    ];
    fill(root, h("div.empty.failed", {}, h("h1", {}, messageOf(error)), h("p.line", {}, links)));
  }
}

function go(address) {
  history.pushState(null, "", address === "/table" ? (recall("table") ?? address) : address);
  tell("");
  return open();
}

async function help() {
  const keys = KEYS.map(([names, what]) => {
    const caps = names.split(" ").map((name) => h("kbd", {}, name));
    return [h("dt", {}, caps), h("dd", {}, what)];
  });
  const guidelines = h("div.prose");
  openDialog("Keys and guidelines", [h("dl.keys", {}, keys), guidelines], "wide");
  fill(guidelines, prose(await get("guidelines")));
}

function showReviewer(name) {
  about.reviewer = $("#reviewer").textContent = name;
}

function askName(then = () => {}) {
  const submit = async (name) => {
    showReviewer((await post("name", { name })).reviewer);
    setTimeout(then);
  };
  const line = {
    value: about.reviewer ?? "",
    maxLength: 60,
    placeholder: "It is kept with each decision",
  };
  ask("Your name", line, "Continue", submit, about.reviewer ? "" : "required");
}

function onKey(event) {
  const { target } = event;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const isTyping = target.closest("input:not([type=checkbox]), select");
  if (event.ctrlKey || event.metaKey || event.altKey || isTyping) return;
  if (dialog.open) {
    if (about.reviewer && ["q", "r", "?"].includes(key)) dialog.close();
    return;
  }
  if (isHushed(key)) return event.preventDefault();
  if (["Enter", " "].includes(key) && target.closest("a, button, summary, input")) return;
  const action = ["?", "h"].includes(key) ? help : view?.action(key);
  if (!action) return;
  event.preventDefault();
  // A key that is held down moves the highlight, but does not decide class after class.
  if (!event.repeat || (/^(Arrow|[jk]$)/.test(key) && !isWaiting())) attempt(action);
}

/** It runs before the element's own handler, which may open a dialog that gives the focus back. */
function beforeClick(event) {
  // If what was clicked kept the focus, Enter would press it again.
  if (event.detail && !dialog.open)
    event.target.closest("a, button, summary, input[type=checkbox]")?.blur();
  if (event.detail > 1 && isHushed()) {
    event.stopPropagation();
    event.preventDefault();
  }
}

function onClick(event) {
  const link = event.target.closest("a[href^='/']:not([download], [target])");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.getAttribute("href"));
}

/** Nothing here redraws a class or a grid, unless the person's own answer turns out to be saved. */
async function check() {
  const { reviewer, version, saved } = await ping(view?.classes?.() ?? []);
  showReviewer(reviewer);
  if (saved) {
    hush();
    await view?.load();
    tell(`Saved, though the reply was lost: ${saved}`);
  } else if (saved !== null) tell("The server is back. Your last answer was not saved.", true);
  if ($("main .failed") && wasGone) await open();
  wasGone = false;
  await view?.logIsAt?.(version);
  followExport();
}

let wasGone = false;

async function begin() {
  addEventListener("popstate", open);
  addEventListener("server-back", () => {
    wasGone = true;
    tell("The server is back.");
  });
  if (recall("receipt")) await attempt(check);
  keepInTouch(check);
  open();
  if (about.damaged.length) {
    tell(`Line ${about.damaged.join(", ")} of the log is half-written. The rest is kept.`, true);
  }
}

attempt(async () => {
  const address = new URL(location.href);
  if (address.searchParams.has("token")) remember("queue", null); // It may be another review's.
  address.searchParams.delete("token"); // It is in a cookie now, and stays out of the history.
  history.replaceState(history.state, "", address);
  Object.assign(about, await get("about"));
  addEventListener("keydown", onKey);
  addEventListener("click", beforeClick, { capture: true });
  addEventListener("click", onClick);
  $("#help").onclick = () => attempt(help);
  $("#reviewer").onclick = () => askName();
  document.body.classList.toggle("is-audit", Boolean(about.audit));
  showReviewer(about.reviewer);
  if (about.reviewer) await begin();
  else askName(begin);
});
