// One class at a time. The server says what is on screen, and what each key and click does to it.

/** @import { CandidateView, ClassView, Intent, Reading, Screen } from "./protocol" */
/** @import { View } from "./page.js" */

import {
  $,
  about,
  ask,
  attempt,
  button,
  classAddress,
  dialog,
  fill,
  h,
  hush,
  input,
  openDialog,
  recall,
  remember,
  setFooter,
  tell,
} from "./page.js";
import { classPanel, confidence, familyPanel, rejected, sharing, why } from "./panels.js";
import { answerText, articleName, leadPicture, marked, prose, wikiLink } from "./parts.js";
import { answer, dropWaiting, inTurn, post } from "./server.js";

const KEY_NAMES = {
  Enter: "enter",
  " ": "space",
  ArrowUp: "up",
  ArrowDown: "down",
  Escape: "escape",
  Backspace: "backspace",
};

/** `visit` is the id of a class to show outside the queue, or null.
 * @returns {View} */
export function reviewView(root, visit, go) {
  const before = visit === null ? recall("queue") : history.state;
  /** @type {Screen} */
  let screen;
  let drawnClass = "";
  const list = h("ol.candidates", { "aria-label": "Candidates" });
  const [left, above, below] = [h("div.left"), h("div.above"), h("div")];
  // It is never drawn anew: if it lost the focus, the letters being typed would be answers.
  const searchBox = input({
    type: "search",
    maxLength: 255,
    value: before?.search ?? "",
    placeholder: "Search for another article, or paste its address",
    "aria-label": "Search for an article",
    onkeydown: onSearchKey,
    oninput: keepPlace,
  });
  const searchLine = h("div.search", {}, searchBox, h("kbd", { "aria-hidden": true }, "/"));
  const right = h("section.offers", {}, searchLine, above, list, below);

  // Asking the server

  /** It is dropped if another class or list has come by its turn: it was not meant for that.
   * @param {Partial<Intent>} intent */
  const send = (intent, scene = screen.scene) =>
    inTurn(async () => {
      if (scene === screen.scene) show(await answer("act", { ...intent, shown: screen.shown }));
    });
  const press = (key) => send({ act: "key", text: key });
  const load = () =>
    inTurn(async () => {
      const shown = screen?.shown ?? before?.shown;
      show(await post("show", { visit: shown?.is_visit ? shown.id : visit, shown }));
    });

  /** @param {ClassView} c */
  function note({ brief }) {
    ask(`A note on ${brief.name}`, { maxLength: 2000 }, "Save", async (text) => {
      let message = "";
      await inTurn(async () => ({ message } = await answer("note", { id: brief.id, text })));
      if (!message) throw new Error("That was not saved. Try again.");
      await attempt(load);
      if (screen.outcome === "done") tell(message);
    });
  }

  function onSearchKey(event) {
    const names = screen.c?.names ?? [];
    if (event.key === "Enter") attempt(() => send({ act: "search", text: searchBox.value }));
    else if (["Escape", "ArrowDown"].includes(event.key)) searchBox.blur();
    else if (event.key === "Tab" && !event.shiftKey && ["", ...names].includes(searchBox.value)) {
      const next = names[names.indexOf(searchBox.value) + 1];
      if (next === undefined) return; // After the last name, Tab leaves the box as it usually does.
      searchBox.value = next;
    } else return;
    event.preventDefault();
  }

  function openOnWiki() {
    const url = screen.candidates[screen.shown.cursor]?.url;
    if (!url) throw new Error("This wiki is on no site. Read the article with r.");
    if (about.wiki_api) window.open(url, "_blank", "noreferrer");
    else tell(url);
  }

  // Drawing

  function keepPlace() {
    const place = { shown: screen.shown, search: searchBox.value };
    const address = screen.c ? classAddress(screen.c.brief.id) : "/";
    if (visit !== null) return history.replaceState(place, "", address);
    remember("queue", place);
    if (location.pathname !== address) history.replaceState({ inQueue: true }, "", address);
  }

  /** @param {Screen} next */
  function show(next) {
    if (!root.isConnected) return;
    const last = screen;
    const { c, shown } = (screen = next);
    const isAnotherClass = shown.id !== (last ?? before)?.shown?.id;
    const hasLeftSearch = last?.shown.heading && !shown.heading;
    if (next.message || (last && !isAnotherClass)) tell(next.message, next.outcome !== "done");
    if (next.outcome !== "done" || next.reading) dropWaiting();
    if (next.outcome === "stale") hush();
    if ((isAnotherClass || hasLeftSearch) && document.activeElement !== searchBox)
      searchBox.value = "";
    keepPlace();
    document.title = `${c?.brief.name ?? "Review"} · imagenet-wiki`;
    if (root.dataset.id !== (shown.id ?? "")) root.dataset.id = shown.id ?? "";
    if (!c) return drawEnd();
    if (!right.isConnected) fill(root, left, right);
    if (drawnClass !== (drawnClass = JSON.stringify(c))) fill(left, classPanel(c), familyPanel(c));
    if (isAnotherClass) root.scrollTop = left.scrollTop = 0;
    if (next.scene !== last?.scene) drawCandidates(c);
    drawMarks(c);
    if (shown.cursor !== (next.scene === last?.scene ? last.shown.cursor : 0)) {
      list.children[shown.cursor]?.scrollIntoView({ block: "nearest" });
    }
    if (next.reading && !dialog.open) read(next.reading);
  }

  function drawEnd() {
    const [heading, ...lines] = screen.end;
    const links = [
      !about.audit && h("a", { href: "/grid/matches" }, "Check the automatic matches"),
      h("a", { href: "/table" }, "Look the dataset over, and export it"),
    ];
    const results = lines.map((line) => h("p", {}, line));
    fill(root, h("div.empty", {}, h("h1", {}, heading), results, h("p.line", {}, links)));
    setFooter([], [button("Undo", "U", () => press("u"), "again")]);
  }

  /** @param {ClassView} c */
  function drawCandidates(c) {
    const { candidates, shown } = screen;
    if (shown.heading) {
      const hint = h("span.dim.typing", {}, "↓ or Esc leaves the search box");
      fill(
        above,
        h("h2", {}, shown.heading),
        hint,
        button("Back", "Esc", () => press("escape"), "small"),
      );
    } else if (!candidates.length) {
      fill(
        above,
        h("p.warning", {}, "No candidate. Search for one, or press n if there is no article."),
      );
    } else if (candidates.every((one) => one.is_long_shot)) {
      fill(above, h("p.warning", {}, "None of these is likely to be the class's own article."));
    } else fill(above, c.verdict && h("p.dim", {}, `The matcher: ${c.verdict}.`));
    fill(list, candidates.map(card));
    fill(below, rejected(c.rejected));
    right.scrollTop = 0;
  }

  /** @param {CandidateView} one */
  function card(one, place) {
    const number = place + 1;
    const digit = number <= 10 ? String(number % 10) : "";
    const tick = input({
      type: "checkbox",
      "aria-label": `Mark ${one.label}`,
      title: "Tick, to choose several",
    });
    tick.onclick = (event) => {
      event.preventDefault(); // The tick appears when the server has it.
      attempt(() => send({ act: "tick", number }));
    };
    const asBroader = () => send({ act: "choose", number, relation: "broader" });
    const actions = [
      button("Read", "R", () => send({ act: "read", number }), "small"),
      button("Sections", "C", () => send({ act: "sections", number }), "small"),
      one.part.relation !== "broader" && button("As broader", "B", asBroader, "small.single"),
      wikiLink(one),
    ];
    const head = [
      tick,
      digit && h("kbd.digit", { "aria-hidden": true }, digit),
      h("h3", {}, articleName(one.part)),
      one.named_by.map((name) => h("span.tag.published", {}, name)),
      h("span.gap"),
      confidence(one.confidence),
      button(
        ["Choose", h("span.too", {}, " with the ticked")],
        digit,
        () => send({ act: "choose", number }),
        "choose.single",
      ),
    ];
    const text = [
      h("p.opening", {}, marked(one.opening)),
      sharing(one),
      why(one),
      h("div.actions", {}, actions),
    ];
    const onclick = (event) => {
      if (!event.target.closest("a, input")) attempt(() => send({ act: "highlight", number }));
    };
    return h(
      `li.candidate.${one.is_long_shot ? "long-shot" : ""}`,
      { onclick },
      h("div.row", {}, head),
      h(
        "div.details",
        {},
        h("div.text", {}, text),
        !one.part.section && leadPicture(one.part.title),
      ),
    );
  }

  /** @param {ClassView} c */
  function drawMarks(c) {
    const { cursor, marked: ticked, selection, is_marking: isMarking, heading } = screen.shown;
    list.querySelectorAll("input").forEach((tick, place) => {
      list.children[place].ariaCurrent = place === cursor ? "true" : null;
      tick.checked = ticked.includes(place);
    });
    list.classList.toggle("has-ticks", ticked.length > 0);
    list.classList.toggle("is-marking", isMarking);
    const labels = selection.map((place) => screen.candidates[place].label);
    const idle = isMarking ? "Tick with the digits" : "Accept";
    const enter = button(
      labels.length ? `Accept ${answerText(labels)}` : idle,
      "Enter",
      () => press("enter"),
      "primary",
    );
    enter.disabled = !labels.length;
    setFooter(
      [
        enter,
        isMarking && !heading && button("Cancel", "Esc", () => press("escape")),
        ticked.length > 0 && button("As broader", "B", () => press("b")),
        button("No article", "N", () => press("n")),
        button(visit === null ? "Skip" : "To the queue", "S", skip),
      ],
      [button("Note", "T", () => note(c)), button("Undo", "U", () => press("u"), "again")],
    );
  }

  /** @param {Reading} reading */
  function read({ number, prose: article, sections }) {
    const { scene, shown } = screen;
    const one = screen.candidates[number - 1];
    const choosing = (text, relation, style = "", heading = "") => {
      const choose = () => {
        dialog.close();
        return send({ act: "choose", number, relation, text: heading }, scene);
      };
      return button(text, "", choose, style);
    };
    const unused = new Set(sections);
    const beside = (heading) =>
      unused.delete(heading) && choosing("Choose this section", "section", "small", heading);
    const choices = {
      same: [choosing("Choose this article", "same", "primary"), choosing("As broader", "broader")],
      broader: [
        choosing("Choose this article, as broader", "broader", "primary"),
        choosing("As the class's own", "same"),
      ],
      section: [
        choosing(`Choose the section ${one.part.section}`, null, "primary"),
        choosing("The whole article", "same"),
        choosing("As broader", "broader"),
      ],
    }[one.part.relation];
    const others = shown.marked.filter((place) => place !== number - 1);
    const ticked = answerText(others.map((place) => screen.candidates[place].label));
    const content = [
      h("div.line", {}, choices, wikiLink(one)),
      others.length > 0 && h("p.dim", {}, `It is saved together with what is ticked: ${ticked}.`),
      h("div.prose", {}, leadPicture(one.part.title), prose(article, beside)),
    ];
    openDialog(`${one.part.title}, for ${screen.c?.brief.name}`, content, "wide");
    const headings = [...$("dialog").querySelectorAll("h3, h4")];
    headings.find((heading) => heading.textContent === one.part.section)?.scrollIntoView();
  }

  const skip = () => (visit === null ? press("s") : go("/"));

  function action(key) {
    if (key === "q") return () => go("/table");
    if (key === "u" && screen) return () => press("u");
    const c = screen?.c;
    if (!c) return undefined;
    if (/^[0-9abcjkmn]$/.test(key) || key in KEY_NAMES) return () => press(KEY_NAMES[key] ?? key);
    return {
      s: skip,
      t: () => note(c),
      o: openOnWiki,
      r: () => send({ act: "read" }),
      "/": () => (searchBox.focus(), searchBox.select()),
    }[key];
  }

  return { load, action, classes: () => (visit === null && screen?.c ? [screen.c.brief.id] : []) };
}
