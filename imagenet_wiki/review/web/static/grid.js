// A screenful of classes whose answer is probably right: click out the wrong ones, confirm the rest.

/** @import { Card } from "./protocol" */
/** @import { View } from "./page.js" */

import {
  button,
  classAddress,
  fill,
  h,
  percent,
  recall,
  remember,
  setFooter,
  tell,
} from "./page.js";
import { articleName, leadPicture, marked } from "./parts.js";
import { answer, inTurn, isWaiting, post } from "./server.js";

const CARD_WIDTH = 300;
const CARD_HEIGHTS = { matches: 180, none: 108 };
const HEADING = 50;
const MOST = 60;
const INSTRUCTIONS = {
  matches:
    "These matches are probably right. Click out any that is wrong or doubtful, and confirm the rest.",
  none: "These classes probably have no article. Click out any that may have one, and confirm the rest.",
};

/** @returns {View} */
export function gridView(root, kind, go) {
  /** @type {Card[]} */
  let cards = [];
  let [cursor, columns, fitting] = [-1, 1, 0];
  const before = recall(kind) ?? { ids: [], wrong: [] };
  const wrong = new Set(before.wrong); // the ids of those that were clicked out
  const list = h("ul.cards");
  const ids = () => cards.map((card) => card.brief.id);
  // Only what fits the window is confirmed. A click-out counts wherever its card has gone.
  const answered = () => cards.filter((card, place) => place < fitting || wrong.has(card.brief.id));

  function measure() {
    columns = Math.max(1, Math.floor(root.clientWidth / CARD_WIDTH));
    const room = Math.floor((root.clientHeight - HEADING) / CARD_HEIGHTS[kind]);
    const rows = Math.max(1, Math.min(room, Math.floor(MOST / columns)));
    list.style.gridTemplate = `repeat(${rows}, minmax(${CARD_HEIGHTS[kind] - 8}px, 1fr)) / repeat(${columns}, minmax(0, 1fr))`;
    fitting = columns * rows;
  }

  async function fetchCards(first = cards.length ? ids() : before.ids) {
    document.title = `${kind === "none" ? "Likely none" : "Likely matches"} · imagenet-wiki`;
    refresh(); // The foot of the page takes its room before the rest is measured.
    measure();
    const grid = await post("grid", { kind, size: fitting, first });
    if (!root.isConnected) return;
    [cards, cursor] = [grid.cards, -1];
    const empty = [
      h("h1", {}, "No class is left for this grid."),
      h("a", { href: "/" }, "Go to the queue"),
    ];
    fill(list, cards.map(draw));
    fill(
      root,
      cards.length ? [h("p.dim", {}, INSTRUCTIONS[kind]), list] : h("div.empty", {}, empty),
    );
    refresh();
  }

  /** @param {Card} card */
  function offer({ candidates }) {
    const [first] = candidates;
    if (kind === "none") {
      const nearest = first && `Nearest: ${first.part.title}, ${percent(first.confidence ?? 0)}`;
      return h("p.dim.nearest", {}, nearest ?? "No candidate");
    }
    const title = `Also the article of ${first.others.map((other) => other.c.name).join(", ")}`;
    const head = [
      candidates.map((one, n) => [n > 0 && " + ", articleName(one.part)]),
      h("span.gap"),
      first.others.length > 0 && h("span.tag.pending", { title }, "shared"),
      first.confidence !== null && h("span.dim", {}, percent(first.confidence)),
    ];
    const opening = first.opening.map(([text]) => text).join("");
    return [h("h3", {}, head), h("p.opening", { title: opening }, marked(first.opening))];
  }

  /** @param {Card} card */
  function draw(card, place) {
    const { id, name } = card.brief;
    const others = h(
      "span.dim",
      {},
      card.names.slice(1).map((other) => `, ${other}`),
    );
    const head = [
      h("span.tick"),
      h("h2", { title: card.names.join(", ") }, name, others),
      h("span.gap"),
      h("a", { href: classAddress(id), target: "_blank", "aria-label": `Open ${name}` }, "open"),
    ];
    const text = h(
      "div.text",
      {},
      h("div.row", {}, head),
      h("p.gloss", { title: card.gloss }, card.gloss),
    );
    const photos = card.photos.map((src) => h("img", { src, alt: "" }));
    const picture = kind !== "none" && leadPicture(card.candidates[0].part.title);
    // The second click of a double click would put the card back.
    const onclick = (event) => event.target.closest("a") || event.detail > 1 || toggle(place);
    return h(
      "li.card",
      { onclick, role: "checkbox", "aria-label": name, "data-id": id },
      h("div.half", {}, text, photos),
      h("div.half", {}, h("div.text", {}, offer(card)), picture),
    );
  }

  function refresh() {
    list.querySelectorAll("li").forEach((item, place) => {
      item.ariaChecked = String(!wrong.has(cards[place].brief.id));
      item.ariaCurrent = place === cursor ? "true" : null;
      item.hidden = place >= fitting;
    });
    if (cards.length) remember(kind, { ids: ids(), wrong: [...wrong] });
    const out = ids().filter((id) => wrong.has(id)).length;
    const right = answered().length - out;
    const what =
      kind === "none" ? `no article for ${right}` : `${right} ${right === 1 ? "match" : "matches"}`;
    const enter = button(`Confirm ${what}`, "Enter", confirm, "primary");
    enter.disabled = !cards.length;
    const hint = out
      ? `${out} clicked out, to be reviewed one by one`
      : "Arrows and Space click out too";
    setFooter(
      [enter, h("span.dim", {}, cards.length > 0 && hint)],
      [button("Undo", "U", () => send("undo"), "again")],
    );
  }

  function toggle(place) {
    if (!cards[place] || isWaiting()) return;
    if (!wrong.delete(cards[place].brief.id)) wrong.add(cards[place].brief.id);
    cursor = place;
    refresh();
  }

  function move(by) {
    if (cursor < 0) cursor = 0;
    else if (cards[cursor + by] && cursor + by < fitting) cursor += by;
    refresh();
  }

  /** A key that comes before the next screenful was not meant for it.
   * @param {"undo" | "confirm"} name */
  const send = (name, body = {}) =>
    isWaiting() ||
    inTurn(async () => {
      const { message } = await answer(name, body);
      await fetchCards(name === "undo" ? [] : ids()).finally(() => tell(message));
    });

  function confirm() {
    const answers = answered().map(({ brief, stamp, candidates }) => ({
      id: brief.id,
      stamp,
      articles: kind === "none" ? [] : candidates.map((one) => one.part),
      is_wrong: wrong.has(brief.id),
    }));
    return answers.length && send("confirm", { cards: answers });
  }

  new ResizeObserver(() => {
    if (!root.isConnected || !cards.length) return;
    measure();
    if (cursor >= fitting) cursor = -1;
    requestAnimationFrame(() => root.isConnected && refresh());
  }).observe(root);

  const keys = {
    Enter: confirm,
    a: confirm,
    u: () => send("undo"),
    q: () => go("/table"),
    " ": () => toggle(cursor),
    ArrowLeft: () => move(-1),
    ArrowRight: () => move(1),
    k: () => move(-1),
    j: () => move(1),
    ArrowUp: () => move(-columns),
    ArrowDown: () => move(columns),
  };
  return { load: () => inTurn(fetchCards), action: (key) => keys[key], classes: ids };
}
