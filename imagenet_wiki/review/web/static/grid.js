// The view that shows a screenful of classes, each as a card with its likely answer. The reviewer
// rejects ("clicks out") the wrong cards, and confirms the others together.
// A grid's kind is "matches", for classes whose top candidate is probably right, or "none", for
// classes that probably have no article.

/** @import { Card } from "./protocol" */
/** @import { View } from "./page.js" */

import { articleName, highlightedText, leadPicture } from "./articles.js";
import {
  button,
  classAddress,
  element,
  fill,
  formatPercent,
  loadForTab,
  saveForTab,
  setFooter,
  showMessage,
} from "./page.js";
import { enqueue, isBusy, post, postAnswer } from "./server.js";

// A card takes at least this much room, together with the gap to the next card.
const CARD_WIDTH_PX = 300;
const CARD_HEIGHT_PX = { matches: 180, none: 108 };
const CARD_GAP_PX = 8;
// This much of the height is kept for the instructions above the cards.
const INSTRUCTIONS_HEIGHT_PX = 50;
// This repeats a limit in bodies.py.
const MAX_CARDS = 60;
const NO_CURSOR = -1;

const TITLES = { matches: "Likely matches", none: "Likely none" };
const INSTRUCTIONS = {
  matches:
    "These matches are probably right. Click out any that is wrong or doubtful, and confirm the rest.",
  none: "These classes probably have no article. Click out any that may have one, and confirm the rest.",
};

/**
 * Create the grid of this kind inside `root`. `navigate` opens another address of this page.
 * @param {HTMLElement} root
 * @returns {View}
 */
export function gridView(root, kind, navigate) {
  // Through a reload, the tab keeps the ids of its cards, and of those that were rejected.
  const savedGrid = loadForTab(kind) ?? { ids: [], wrong: [] };
  const rejectedIds = new Set(savedGrid.wrong);
  const list = element("ul.cards");
  /** @type {Card[]} */
  let cards = [];
  let cursor = NO_CURSOR; // the index of the highlighted card
  let columnCount = 1;
  let capacity = 0; // how many cards fit the window

  function classIds() {
    return cards.map((card) => card.brief.id);
  }

  /**
   * Return the cards that a confirmation covers. A card that no longer fits the window is not
   * confirmed unseen, but its rejection still counts.
   */
  function cardsToAnswer() {
    return cards.filter((card, index) => index < capacity || rejectedIds.has(card.brief.id));
  }

  /** Work out how many columns and rows fit the window, and lay the list out for them. */
  function fitToWindow() {
    const cardHeight = CARD_HEIGHT_PX[kind];
    columnCount = Math.max(1, Math.floor(root.clientWidth / CARD_WIDTH_PX));
    const fittingRows = Math.floor((root.clientHeight - INSTRUCTIONS_HEIGHT_PX) / cardHeight);
    const allowedRows = Math.floor(MAX_CARDS / columnCount);
    const rowCount = Math.max(1, Math.min(fittingRows, allowedRows));
    const rows = `repeat(${rowCount}, minmax(${cardHeight - CARD_GAP_PX}px, 1fr))`;
    const columns = `repeat(${columnCount}, minmax(0, 1fr))`;
    list.style.gridTemplate = `${rows} / ${columns}`;
    capacity = columnCount * rowCount;
  }

  /** Fetch and draw a screenful. Any classes of `preferredIds` that are still open come first. */
  async function loadCards(preferredIds) {
    document.title = `${TITLES[kind]} · imagenet-wiki`;
    // The footer must take its room before the rest is measured.
    drawMarksAndFooter();
    fitToWindow();
    const grid = await post("grid", { kind, size: capacity, first: preferredIds });
    // The reviewer may have gone to another view while the reply was on its way.
    if (!root.isConnected) return;
    cards = grid.cards;
    cursor = NO_CURSOR;
    const items = cards.map((card, index) => drawCard(card, kind, () => toggleRejection(index)));
    fill(list, items);
    if (cards.length > 0) fill(root, element("p.dim", {}, INSTRUCTIONS[kind]), list);
    else fill(root, emptyGrid());
    drawMarksAndFooter();
  }

  /** Show which cards are rejected, highlighted or out of room, and save that for a reload. */
  function drawMarksAndFooter() {
    list.querySelectorAll("li").forEach((item, index) => {
      item.ariaChecked = String(!rejectedIds.has(cards[index].brief.id));
      item.ariaCurrent = index === cursor ? "true" : null;
      item.hidden = index >= capacity;
    });
    if (cards.length > 0) saveForTab(kind, { ids: classIds(), wrong: [...rejectedIds] });
    drawFooter();
  }

  /** Put the Confirm and Undo buttons in the footer, with the counts of what Confirm would do. */
  function drawFooter() {
    const rejectedCount = classIds().filter((id) => rejectedIds.has(id)).length;
    const confirmText = confirmButtonText(kind, cardsToAnswer().length - rejectedCount);
    const confirmButton = button(confirmText, "Enter", confirm, "primary");
    confirmButton.disabled = cards.length === 0;
    const hint =
      rejectedCount > 0
        ? `${rejectedCount} clicked out, to be reviewed one by one`
        : "Arrows and Space click out too";
    setFooter(
      [confirmButton, element("span.dim", {}, cards.length > 0 && hint)],
      [button("Undo", "U", undo, "again")],
    );
  }

  /** Reject the card at this index, or take its rejection back, and highlight it. */
  function toggleRejection(index) {
    if (!cards[index] || isBusy()) return;
    const { id } = cards[index].brief;
    if (rejectedIds.has(id)) rejectedIds.delete(id);
    else rejectedIds.add(id);
    cursor = index;
    drawMarksAndFooter();
  }

  /** Move the highlight by this many cards, if a visible card is there. It starts on the first. */
  function moveCursor(steps) {
    const target = cursor + steps;
    if (cursor === NO_CURSOR) cursor = 0;
    else if (cards[target] && target < capacity) cursor = target;
    drawMarksAndFooter();
  }

  /**
   * Send an answer, load the next screenful with `preferredIds` first, and show the reply.
   * While another request is under way nothing is sent, since the key was meant for the old cards.
   * @param {"undo" | "confirm"} endpoint
   */
  async function sendAndReload(endpoint, body, preferredIds) {
    if (isBusy()) return;
    await enqueue(async () => {
      const { message } = await postAnswer(endpoint, body);
      await loadCards(preferredIds).finally(() => showMessage(message));
    });
  }

  /** Record the screenful: the rejected cards as doubted, and the others as reviewed. */
  async function confirm() {
    const answers = cardsToAnswer().map(({ brief, stamp, candidates }) => ({
      id: brief.id,
      stamp,
      articles: kind === "none" ? [] : candidates.map((candidate) => candidate.part),
      is_wrong: rejectedIds.has(brief.id),
    }));
    if (answers.length > 0) await sendAndReload("confirm", { cards: answers }, classIds());
  }

  function undo() {
    return sendAndReload("undo", {}, []);
  }

  /** Fit the cards to the window's new size. Those that no longer fit are hidden. */
  function onResize() {
    if (!root.isConnected || cards.length === 0) return;
    fitToWindow();
    if (cursor >= capacity) cursor = NO_CURSOR;
    // Redrawing the footer can resize `root` again, which must not happen inside this callback.
    requestAnimationFrame(() => {
      if (root.isConnected) drawMarksAndFooter();
    });
  }
  new ResizeObserver(onResize).observe(root);

  const keyActions = {
    Enter: confirm,
    a: confirm,
    u: undo,
    q: () => navigate("/table"),
    " ": () => toggleRejection(cursor),
    ArrowLeft: () => moveCursor(-1),
    ArrowRight: () => moveCursor(1),
    k: () => moveCursor(-1),
    j: () => moveCursor(1),
    ArrowUp: () => moveCursor(-columnCount),
    ArrowDown: () => moveCursor(columnCount),
  };
  return {
    load: () => enqueue(() => loadCards(cards.length > 0 ? classIds() : savedGrid.ids)),
    actionFor: (key) => keyActions[key],
    classIds,
  };
}

/** Say what confirming would record for `count` classes, as in "Confirm 12 matches". */
function confirmButtonText(kind, count) {
  if (count === 0) return "Confirm";
  if (kind === "none") return `Confirm no article for ${count}`;
  return count === 1 ? "Confirm 1 match" : `Confirm ${count} matches`;
}

function emptyGrid() {
  const heading = element("h1", {}, "No class is left for this grid.");
  return element("div.empty", {}, heading, element("a", { href: "/" }, "Go to the queue"));
}

/**
 * Draw a card, with the class in one half and its likely answer in the other. A click on anything
 * but a link calls `onToggle`.
 * @param {Card} card
 */
function drawCard(card, kind, onToggle) {
  const { id, name } = card.brief;
  const onclick = (event) => {
    // The second click of a double click would put the card back.
    const isRepeatedClick = event.detail > 1;
    if (!event.target.closest("a") && !isRepeatedClick) onToggle();
  };
  return element(
    "li.card",
    { onclick, role: "checkbox", "aria-label": name, "data-id": id },
    element("div.half", {}, classHalf(card)),
    element("div.half", {}, kind === "none" ? nearestMissHalf(card) : matchHalf(card)),
  );
}

/**
 * Draw the class's names, definition and photograph, with a link that opens it in a new tab.
 * @param {Card} card
 */
function classHalf({ brief, names, gloss, photos }) {
  const otherNames = names.slice(1).map((name) => `, ${name}`);
  const link = {
    href: classAddress(brief.id),
    target: "_blank",
    "aria-label": `Open ${brief.name}`,
  };
  const header = [
    element("span.tick"),
    element("h2", { title: names.join(", ") }, brief.name, element("span.dim", {}, otherNames)),
    element("span.gap"),
    element("a", link, "open"),
  ];
  const text = [element("div.row", {}, header), element("p.gloss", { title: gloss }, gloss)];
  return [element("div.text", {}, text), photos.map((src) => element("img", { src, alt: "" }))];
}

/**
 * Draw the articles to confirm, with the first one's confidence, opening and picture.
 * @param {Card} card
 */
function matchHalf({ candidates }) {
  const [first] = candidates;
  const sharingNames = first.others.map((other) => other.c.name).join(", ");
  const sharingTitle = `Also the article of ${sharingNames}`;
  const header = [
    candidates.map((candidate, index) => [index > 0 && " + ", articleName(candidate.part)]),
    element("span.gap"),
    first.others.length > 0 && element("span.tag.pending", { title: sharingTitle }, "shared"),
    first.confidence !== null && element("span.dim", {}, formatPercent(first.confidence)),
  ];
  const wholeOpening = first.opening.map(([text]) => text).join("");
  const opening = element("p.opening", { title: wholeOpening }, highlightedText(first.opening));
  const text = element("div.text", {}, element("h3", {}, header), opening);
  return [text, leadPicture(first.part.title)];
}

/**
 * Name the best candidate of a class that probably has no article.
 * @param {Card} card
 */
function nearestMissHalf({ candidates }) {
  const [best] = candidates;
  let text = "No candidate";
  if (best) text = `Nearest: ${best.part.title}, ${formatPercent(best.confidence ?? 0)}`;
  return element("div.text", {}, element("p.dim.nearest", {}, text));
}
