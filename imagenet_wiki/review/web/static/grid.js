// The view that shows a screenful of classes, each as a card with its likely answer. The reviewer
// rejects ("clicks out") the wrong cards, each of which is saved at once, and confirms the others
// together.
// A grid's kind is "matches", for classes whose top candidate is probably right, or "none", for
// classes that probably have no article.

/** @import { Card } from "./protocol" */
/** @import { View } from "./page.js" */

import { articleName, highlightedText, leadPicture } from "./articles.js";
import { allowReadingTime, ignoreIfTooEarly, inputTime, showIgnored } from "./pace.js";
import {
  button,
  classAddress,
  element,
  failedView,
  fill,
  formatPercent,
  loadForTab,
  saveForTab,
  setFooter,
  showMessage,
  showingErrors,
} from "./page.js";
import { enqueue, post, postAnswer } from "./server.js";

// A card takes at least this much room, together with the gap to the next card.
const CARD_WIDTH_PX = 300;
const CARD_HEIGHT_PX = { matches: 180, none: 108 };
const CARD_GAP_PX = 8;
// This much of the height is kept for the instructions above the cards.
const INSTRUCTIONS_HEIGHT_PX = 50;
// This repeats a limit in bodies.py.
const MAX_CARDS = 60;
const NO_CURSOR = -1;
// A screenful takes no confirmation for this long a card, which is less than one glance takes.
const CARD_READING_MS = 100;
// However few the cards, it takes none for this long, so that a second Enter is not one.
const MIN_GRID_READING_MS = 1000;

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
  // Through a reload, the tab keeps the ids of its cards, and the clicks that are not saved yet.
  const savedGrid = loadForTab(kind) ?? { ids: [] };
  /** @type {Map<string, boolean>} By class id, whether the click has left the card out. */
  const unsavedClicks = new Map(savedGrid.unsavedClicks);
  const list = element("ul.cards");
  /** @type {Card[]} */
  let cards = [];
  let cursor = NO_CURSOR; // the index of the highlighted card
  let columnCount = 1;
  let capacity = 0; // how many cards fit the window
  let isTurning = false; // whether the cards are about to be replaced

  function classIds() {
    return cards.map((card) => card.brief.id);
  }

  /** @param {Card} card */
  function isRejected(card) {
    return unsavedClicks.get(card.brief.id) ?? card.is_wrong;
  }

  /**
   * Return what the server needs to confirm this card, or to reject it.
   * @param {Card} card
   */
  function answerTo(card) {
    const articles = kind === "none" ? [] : card.candidates.map((candidate) => candidate.part);
    return { id: card.brief.id, stamp: card.stamp, articles, is_wrong: isRejected(card) };
  }

  function saveGrid() {
    saveForTab(kind, { ids: classIds(), unsavedClicks: [...unsavedClicks] });
  }

  /**
   * Return the cards that a confirmation covers. A card that no longer fits the window is not
   * confirmed unseen, but its rejection still counts.
   */
  function cardsToAnswer() {
    return cards.filter((card, index) => index < capacity || isRejected(card));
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
    allowTimeToRead(cards.length);
    saveGrid();
  }

  /** Remove cards that were answered, so that they cannot be answered again. */
  function clearCards() {
    cards = [];
    unsavedClicks.clear();
    fill(list);
    saveGrid();
  }

  /** Show which cards are rejected, highlighted or out of room. */
  function drawMarksAndFooter() {
    list.querySelectorAll("li").forEach((item, index) => {
      item.ariaChecked = String(!isRejected(cards[index]));
      item.ariaCurrent = index === cursor ? "true" : null;
      item.hidden = index >= capacity;
    });
    drawFooter();
  }

  /** Put the Confirm and Undo buttons in the footer, with the counts of what Confirm would do. */
  function drawFooter() {
    const rejectedCount = cards.filter(isRejected).length;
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
    const card = cards[index];
    if (!card || isTurning) return;
    unsavedClicks.set(card.brief.id, !isRejected(card));
    cursor = index;
    saveGrid();
    drawMarksAndFooter();
    showingErrors(() => enqueue(saveClicks));
  }

  /** Send each click that is not saved yet. This goes on if the reviewer leaves the view. */
  async function saveClicks() {
    while (true) {
      const card = cards.find(({ brief }) => unsavedClicks.has(brief.id));
      if (!card) return;
      const answer = answerTo(card);
      const reply = await postAnswer("click", { card: answer });
      card.stamp = reply.stamp;
      card.is_wrong = reply.is_wrong;
      // The card may have been clicked again while the reply was on its way.
      if (isRejected(card) === answer.is_wrong) unsavedClicks.delete(answer.id);
      saveGrid();
      showMessage(reply.message);
      if (root.isConnected) drawMarksAndFooter();
    }
  }

  /** Save the clicks that were made while the server could not be reached. */
  async function onPing() {
    if (unsavedClicks.size > 0) await enqueue(saveClicks);
  }

  /** Move the highlight by this many cards, if a visible card is there. It starts on the first. */
  function moveCursor(steps) {
    const target = cursor + steps;
    if (cursor === NO_CURSOR) cursor = 0;
    else if (cards[target] && target < capacity) cursor = target;
    drawMarksAndFooter();
  }

  /**
   * Queue the async function `answer`, and then load the next screenful. `answer` returns what to
   * say, and the ids of the classes that are to come first.
   */
  async function answerAndTurn(answer) {
    if (isTurning) {
      showIgnored("Ignored a key or a click that was meant for the cards before.");
      return;
    }
    isTurning = true;
    const turning = enqueue(async () => {
      const { message, ids } = await answer();
      showMessage(message);
      clearCards();
      // The answer is saved, so a failure to load must not read as a failure to save.
      await loadCards(ids).catch((error) => fill(root, failedView(error)));
    });
    await turning.finally(() => {
      isTurning = false;
    });
  }

  /** Record the cards on screen as reviewed, apart from the rejected ones. */
  async function confirm() {
    if (cards.length === 0 || ignoreIfTooEarly(inputTime(), "these cards")) return;
    const answered = cardsToAnswer();
    const unseenIds = cards.filter((card) => !answered.includes(card)).map((card) => card.brief.id);
    await answerAndTurn(async () => {
      const { message } = await postAnswer("confirm", { cards: answered.map(answerTo) });
      return { message, ids: unseenIds };
    });
  }

  /** Take back the last step. Its classes come first, unless they are on screen already. */
  function undo() {
    return answerAndTurn(async () => {
      await saveClicks();
      const { message, ids } = await postAnswer("undo");
      const returningIds = ids.filter((id) => !classIds().includes(id));
      return { message, ids: [...returningIds, ...classIds()] };
    });
  }

  /** Fit the cards to the window's new size. Those that no longer fit are hidden. */
  function onResize() {
    if (!root.isConnected || cards.length === 0) return;
    const oldCapacity = capacity;
    fitToWindow();
    const revealedCount = Math.min(capacity, cards.length) - oldCapacity;
    if (revealedCount > 0) allowTimeToRead(revealedCount);
    if (cursor >= capacity) cursor = NO_CURSOR;
    // Redrawing the footer can resize `root` again, which must not happen inside this callback.
    requestAnimationFrame(() => {
      if (root.isConnected) drawMarksAndFooter();
    });
  }
  new ResizeObserver(onResize).observe(root);

  // No letter confirms, or the first letter of a word could decide a whole screenful.
  const keyActions = {
    Enter: confirm,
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
    onPing,
  };
}

function allowTimeToRead(cardCount) {
  allowReadingTime(Math.max(MIN_GRID_READING_MS, cardCount * CARD_READING_MS));
}

/** Say what confirming would record for `count` classes, as in "Confirm 12 matches". */
function confirmButtonText(kind, count) {
  if (count === 0) return "Go on";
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
function classHalf({ brief, other_names: otherNames, gloss, photos }) {
  const besideName = otherNames.map((name) => `, ${name}`).join("");
  const link = {
    href: classAddress(brief.id),
    target: "_blank",
    "aria-label": `Open ${brief.name}`,
  };
  const header = [
    element("span.tick"),
    element(
      "h2",
      { title: brief.name + besideName },
      brief.name,
      element("span.dim", {}, besideName),
    ),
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
