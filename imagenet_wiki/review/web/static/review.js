// The view that reviews one class at a time. The server decides what is on screen: each key or
// click is sent to it as an "intent", and its reply is the next screen to draw.
// A screen's `scene` is a hash of its class and its list of candidates. Its `shown` is the state
// that goes back to the server with the next intent.

/** @import { ClassView, Intent, Screen } from "./protocol" */
/** @import { View } from "./page.js" */

import { joinLabels } from "./articles.js";
import { candidateCard, listHeader, openArticle, rejectedList } from "./candidates.js";
import { classPanel, familyPanel } from "./class.js";
import { askForText, dialog } from "./dialogs.js";
import { allowReadingTime, ignoreIfTooEarly, inputTime, showIgnored } from "./pace.js";
import {
  button,
  classAddress,
  element,
  fill,
  input,
  keepingFocus,
  keyHint,
  loadForTab,
  saveForTab,
  serverInfo,
  setFooter,
  showMessage,
  showingErrors,
} from "./page.js";
import { dropQueuedActions, enqueue, post, postAnswer } from "./server.js";

// These two repeat limits in bodies.py.
const MAX_NOTE_CHARACTERS = 2000;
const MAX_QUERY_CHARACTERS = 255;

// A class takes no answer for this long. Merely reacting to a change takes about 250 ms.
const CLASS_READING_MS = 400;
// News that someone else has answered the class is a sentence to read.
const NEWS_READING_MS = 600;
// These keys decide the class, by the server's names. So does a digit, unless it only ticks.
const DECIDING_KEYS = ["enter", "a", "b", "n"];

// The server handles these letters and digits just as the terminal does.
const SERVER_CHARACTER_KEYS = /^[0-9abcjkmn]$/;
// It also handles these keys, for which it has other names than the browser has.
const SERVER_KEY_NAMES = {
  Enter: "enter",
  " ": "space",
  ArrowUp: "up",
  ArrowDown: "down",
  Escape: "escape",
  Backspace: "backspace",
};

/**
 * Create the view inside `root`. It follows the queue, unless `visitedId` is the id of a class to
 * show outside the queue. `navigate` opens another address of this page.
 * @param {HTMLElement} root
 * @param {string | null} visitedId
 * @returns {View}
 */
export function reviewView(root, visitedId, navigate) {
  const isVisit = visitedId !== null;
  // This is what `savePlace` kept before a reload, or before the reviewer left for another view.
  const savedPlace = isVisit ? history.state : loadForTab("queue");
  /** @type {Screen} */
  let screen;
  let drawnClassJson = "";
  let versionAtEnd = ""; // the version of the data when the end of the queue was last fetched
  const unfoldedRelatives = new Set(savedPlace?.unfolded);

  // The box is never drawn anew. If it lost the focus, the letters being typed would be answers.
  const searchBox = input({
    type: "search",
    maxLength: MAX_QUERY_CHARACTERS,
    value: savedPlace?.search ?? "",
    placeholder: "Search for another article, or paste its address",
    "aria-label": "Search for an article",
    onkeydown: onSearchKey,
    oninput: savePlace,
  });
  const aboveList = element("div.above");
  const list = element("ol.candidates", { "aria-label": "Candidates" });
  const belowList = element("div");
  const searchLine = element("label.search", {}, searchBox, keyHint("/"));
  const leftColumn = element("div.left");
  const rightColumn = element("section.offers", {}, searchLine, aboveList, list, belowList);
  // In a narrow window the whole view scrolls, and otherwise each column.
  const scrollingAreas = [root, leftColumn, rightColumn];
  root.addEventListener("scrollend", savePlace, { capture: true });
  // A link may be followed before a scroll has ended.
  root.addEventListener("click", savePlace);

  // Asking the server

  /** Fetch and draw the screen. The server keeps to the one that was showing, if it still can. */
  function load() {
    return enqueue(async () => {
      const shown = screen?.shown ?? savedPlace?.shown;
      const visit = shown?.is_visit ? shown.id : visitedId;
      show(await post("show", { visit, shown }));
    });
  }

  /**
   * Queue an intent for the server, and draw the reply. The intent was meant for `scene`, so it is
   * ignored if another class or list is on screen when its turn comes. A decision is also ignored
   * if it was made before the class can have been read.
   * @param {Partial<Intent>} intent
   */
  function send(intent, scene = screen.scene) {
    const time = inputTime();
    return enqueue(async () => {
      if (isDecision(intent, screen) && ignoreIfTooEarly(time, "the class")) return;
      if (scene !== screen.scene) {
        showIgnored("Ignored a key or a click that was meant for the screen before.");
        return;
      }
      show(await postAnswer("act", { ...intent, shown: screen.shown }));
    });
  }

  /** Fetch the end of the queue again when others have answered, since it has an audit's result. */
  async function onPing(version) {
    if (!screen || screen.c || version === versionAtEnd) return;
    await load();
    versionAtEnd = version;
  }

  function sendKey(key) {
    return send({ act: "key", text: key });
  }

  // Keys

  /** Return the function that a key runs, or undefined if the key does nothing now. */
  function actionFor(key) {
    if (key === "q") return () => navigate("/table");
    if (!screen) return undefined;
    if (key === "u") return () => sendKey("u");
    const imageClass = screen.c;
    if (!imageClass) return key === "g" ? () => sendKey("g") : undefined;
    if (SERVER_CHARACTER_KEYS.test(key)) return () => sendKey(key);
    if (key in SERVER_KEY_NAMES) return () => sendKey(SERVER_KEY_NAMES[key]);
    const pageActions = {
      s: skip,
      t: () => askForNote(imageClass),
      o: openOnWiki,
      r: () => send({ act: "read" }),
      "/": focusSearchBox,
    };
    return pageActions[key];
  }

  /** Skip the class. On a visit there is nothing to skip, so return to the queue. */
  function skip() {
    return isVisit ? navigate("/") : sendKey("s");
  }

  /**
   * Ask for a note on the class, save it, and redraw the class with the note.
   * @param {ClassView} imageClass
   */
  function askForNote({ brief }) {
    async function saveNote(text) {
      const reply = await enqueue(() => postAnswer("note", { id: brief.id, text }));
      // There is no reply if the request was dropped from the queue.
      if (!reply) throw new Error("That was not saved. Try again.");
      await showingErrors(load);
      if (screen.outcome === "done") showMessage(reply.message);
    }
    askForText({
      title: `A note on ${brief.name}`,
      draftKey: `note on ${brief.id}`,
      inputProperties: { maxLength: MAX_NOTE_CHARACTERS },
      submitLabel: "Save",
      onSubmit: saveNote,
    });
  }

  /** Open the highlighted article on the wiki. With --offline, only show its address. */
  function openOnWiki() {
    const url = screen.candidates[screen.shown.cursor]?.url;
    if (!url) throw new Error("This wiki has no website. Read the article with r.");
    if (serverInfo.wiki_api) window.open(url, "_blank", "noreferrer");
    else showMessage(url);
  }

  function focusSearchBox() {
    searchBox.focus();
    searchBox.select();
  }

  /** Handle a key in the search box: Enter searches, Esc or ↓ leaves, and Tab types a name. */
  function onSearchKey(event) {
    if (event.key === "Enter") {
      event.preventDefault();
      showingErrors(() => send({ act: "search", text: searchBox.value }));
    } else if (event.key === "Escape" || event.key === "ArrowDown") {
      event.preventDefault();
      searchBox.blur();
    } else if (event.key === "Tab" && !event.shiftKey) {
      const names = screen.c ? [screen.c.brief.name, ...screen.c.other_names] : [];
      const name = nextClassName(names, searchBox.value);
      // With no name to type, Tab leaves the box as it usually does.
      if (name === undefined) return;
      event.preventDefault();
      searchBox.value = name;
    }
  }

  // Drawing

  /** Keep how the screen stands, for a reload or a return to this view, and update the address. */
  function savePlace() {
    if (!screen || !root.isConnected) return;
    const place = {
      shown: screen.shown,
      search: searchBox.value,
      unfolded: [...unfoldedRelatives],
      scrolls: scrollingAreas.map((area) => area.scrollTop),
    };
    const address = screen.c ? classAddress(screen.c.brief.id) : "/";
    if (isVisit) {
      history.replaceState(place, "", address);
      return;
    }
    saveForTab("queue", place);
    if (location.pathname !== address) history.replaceState({ inQueue: true }, "", address);
  }

  /**
   * Make a screen from the server the current one, and draw it.
   * @param {Screen} nextScreen
   */
  function show(nextScreen) {
    // The reviewer may have gone to another view while the reply was on its way.
    if (!root.isConnected) return;
    const previous = screen;
    screen = nextScreen;
    const { c: imageClass, shown, outcome } = screen;
    const isAnotherClass = shown.id !== (previous ?? savedPlace)?.shown?.id;

    // A screen without a message clears the last message only if it is still of the same class.
    if (screen.message || (previous && imageClass && !isAnotherClass)) {
      showMessage(screen.message, outcome !== "done");
    }
    // Keys that are still queued were pressed before the reviewer could see this.
    if (outcome !== "done" || screen.reading) dropQueuedActions();
    // On a visit the class stays after an answer, and only its stamp changes.
    const isNewQuestion = shown.id !== previous?.shown.id || shown.stamp !== previous?.shown.stamp;
    if (isNewQuestion) allowReadingTime(CLASS_READING_MS);
    if (outcome === "stale") allowReadingTime(NEWS_READING_MS);

    const hasLeftSearch = previous?.heading && !screen.heading;
    const isTyping = document.activeElement === searchBox;
    if ((isAnotherClass || hasLeftSearch) && !isTyping) searchBox.value = "";
    if (isAnotherClass) unfoldedRelatives.clear();
    document.title = `${imageClass?.brief.name ?? "Review"} · imagenet-wiki`;
    const classId = shown.id ?? "";
    if (root.dataset.id !== classId) root.dataset.id = classId;

    if (!imageClass) {
      keepingFocus(drawEndOfQueue);
      savePlace();
      return;
    }
    drawClass(imageClass, isAnotherClass);
    drawCandidates(imageClass, previous);
    drawFooter(imageClass);
    followHighlight(previous);
    if (!previous && !isAnotherClass) restoreScrolls();
    savePlace();
    if (screen.reading && !dialog.open) {
      const { scene } = screen;
      openArticle(screen.reading, screen, (intent) => send(intent, scene));
    }
  }

  function restoreScrolls() {
    scrollingAreas.forEach((area, index) => {
      area.scrollTop = savedPlace?.scrolls?.[index] ?? 0;
    });
  }

  /**
   * Draw the left column, unless nothing in it has changed. Another class starts at the top.
   * @param {ClassView} imageClass
   */
  function drawClass(imageClass, isAnotherClass) {
    if (!rightColumn.isConnected) fill(root, leftColumn, rightColumn);
    const classJson = JSON.stringify(imageClass);
    if (classJson !== drawnClassJson) {
      fill(leftColumn, classPanel(imageClass), familyPanel(imageClass, unfoldedRelatives));
      drawnClassJson = classJson;
    }
    if (isAnotherClass) {
      leftColumn.scrollTop = 0;
      root.scrollTop = 0;
    }
  }

  /**
   * Draw the right column. If the `previous` screen had the same list, only the marks change.
   * @param {ClassView} imageClass
   * @param {Screen | undefined} previous
   */
  function drawCandidates(imageClass, previous) {
    const isSameList = previous !== undefined && screen.scene === previous.scene;
    if (!isSameList) {
      const goBack = () => sendKey("escape");
      const cards = screen.candidates.map((page, index) => candidateCard(page, index + 1, send));
      fill(aboveList, listHeader(screen, imageClass, goBack));
      fill(list, cards);
      fill(belowList, rejectedList(imageClass.rejected));
      rightColumn.scrollTop = 0;
    }
    drawHighlightAndTicks();
  }

  /** Show which candidate is highlighted, and which are ticked. */
  function drawHighlightAndTicks() {
    const { cursor, marked, is_marking: isMarking } = screen.shown;
    list.querySelectorAll("input").forEach((checkbox, index) => {
      list.children[index].ariaCurrent = index === cursor ? "true" : null;
      checkbox.checked = marked.includes(index);
    });
    list.classList.toggle("has-ticks", marked.length > 0);
    list.classList.toggle("is-marking", isMarking);
  }

  /**
   * Scroll the highlighted candidate into view, if the highlight has moved since `previous`.
   * @param {Screen | undefined} previous
   */
  function followHighlight(previous) {
    const { cursor } = screen.shown;
    const previousCursor = screen.scene === previous?.scene ? previous.shown.cursor : 0;
    if (cursor !== previousCursor) list.children[cursor]?.scrollIntoView({ block: "nearest" });
  }

  /**
   * Put the buttons for answering this class in the footer.
   * @param {ClassView} imageClass
   */
  function drawFooter(imageClass) {
    const { marked, is_marking: isMarking } = screen.shown;
    setFooter(
      [
        acceptButton(),
        isMarking && !screen.heading && button("Cancel", "Esc", () => sendKey("escape")),
        marked.length > 0 && button("As broader", "B", () => sendKey("b")),
        button("No article", "N", () => sendKey("n")),
        button(isVisit ? "To the queue" : "Skip", "S", skip),
      ],
      [button("Note", "T", () => askForNote(imageClass)), undoButton()],
    );
  }

  /** Make the button for Enter. It names what it would accept, or else is disabled. */
  function acceptButton() {
    const { selection, is_marking: isMarking } = screen.shown;
    const labels = selection.map((index) => screen.candidates[index].label);
    let text = "Accept";
    if (labels.length > 0) text = `Accept ${joinLabels(labels)}`;
    else if (isMarking) text = "Tick with the digits";
    const accept = button(text, "Enter", () => sendKey("enter"), "primary");
    accept.disabled = labels.length === 0;
    return accept;
  }

  function undoButton() {
    return button("Undo", "U", () => sendKey("u"), "again");
  }

  /** Say that no class is left, with any audit's result, and link to what can be done next. */
  function drawEndOfQueue() {
    const [heading, ...auditLines] = screen.end;
    const links = [
      !serverInfo.audit && element("a", { href: "/grid/matches" }, "Check the automatic matches"),
      element("a", { href: "/table" }, "Look the dataset over, and export it"),
    ];
    const goThroughSkipped = () => sendKey("g");
    const content = [
      element("h1", {}, heading),
      screen.skipped > 0 && button("Go through the skipped classes", "G", goThroughSkipped),
      auditLines.map((line) => element("p", {}, line)),
      element("p.line", {}, links),
    ];
    fill(root, element("div.empty", {}, content));
    setFooter([], [undoButton()]);
  }

  /** Return the id of the class to keep reserved, in a list. A visited class is not reserved. */
  function classIds() {
    return !isVisit && screen?.c ? [screen.c.brief.id] : [];
  }

  return { load, actionFor, classIds, onPing };
}

/**
 * Tell whether an intent would decide the class on this screen.
 * @param {Partial<Intent>} intent
 * @param {Screen} screen
 */
function isDecision({ act, text = "" }, { shown }) {
  if (act !== "key") return act === "choose";
  return DECIDING_KEYS.includes(text) || (/^\d$/.test(text) && !shown.is_marking);
}

/**
 * Return the name that Tab puts in the search box: the first if `typed` is empty, or else the name
 * after `typed`. Return undefined after the last name, and if `typed` is some other text.
 */
function nextClassName(names, typed) {
  if (typed === "") return names[0];
  const index = names.indexOf(typed);
  return index === -1 ? undefined : names[index + 1];
}
