// The pieces of a class's screen that hold no state.

/** @import { Brief, CandidateView, ClassView, Kin } from "./protocol" */

import { button, classAddress, fill, h, openDialog, percent, share } from "./page.js";
import { answerText, statusTag } from "./parts.js";

/** @param {ClassView} c */
export function classPanel(c) {
  const { id, name, split, status, articles } = c.brief;
  const path = c.path.map((kind) =>
    h("a", { href: `/table?under=${encodeURIComponent(kind.id)}` }, kind.name),
  );
  const enlarge = () =>
    openDialog(
      name,
      h(
        "div.gallery",
        {},
        c.photos.map((src) => h("img", { src, alt: "" })),
      ),
      "wide",
    );
  const photos = c.photos
    .slice(0, c.photos.length > 6 ? 9 : 6)
    .map((src) => h("img", { src, alt: "" }));
  return h(
    "section.class",
    {},
    h(
      "div.about",
      {},
      h("h1", {}, name),
      c.names.length > 1 && h("p.names", {}, c.names.slice(1).join(", ")),
      h("p.gloss", {}, c.gloss),
      h("p.path", {}, path),
      h(
        "p.facts",
        {},
        statusTag(status),
        h("span.dim", {}, `${id} · ${split}`),
        button("Link", "", () => share(name, classAddress(id)), "small"),
      ),
      articles &&
        h("p.answer", {}, "Now: ", h("strong", {}, answerText(articles)), c.by && `, by ${c.by}`),
      c.warnings.map((text) => h("p.warning", {}, text[0].toUpperCase() + text.slice(1))),
      notes(c.notes),
    ),
    photos.length > 0 &&
      h(
        `button.photos.${photos.length > 4 ? "" : "few"}`,
        { onclick: enlarge, "aria-label": `Photographs of ${name}` },
        photos,
      ),
  );
}

const notes = (all) =>
  h(
    "div.notes",
    {},
    all.map(([by, text]) => h("p.note", {}, h("strong", {}, `${by}: `), text)),
  );

/** @param {ClassView} c */
export function familyPanel(c) {
  /** @param {Brief} relative */
  const row = ({ id, name, articles }) =>
    h(
      "li",
      {},
      h("a", { href: classAddress(id), title: name }, name),
      h(
        articles?.length ? "span" : "span.dim",
        { title: answerText(articles ?? ["undecided"]) },
        answerText(articles ?? ["undecided"]),
      ),
    );
  /** @param {Kin} kin */
  const group = ({ heading, count, classes }) => {
    const rows = h("ul", {}, classes.slice(0, 5).map(row));
    const text = count > classes.length ? `Show ${classes.length} of them` : "Show all";
    const more = button(text, "", () => (fill(rows, classes.map(row)), more.remove()), "link");
    return [
      h(
        "h2",
        {},
        heading,
        count > 1 && h("span.count", {}, String(count)),
        classes.length > 5 && more,
      ),
      rows,
    ];
  };
  const parent = c.family[0]?.heading !== "Parent" && c.path.at(-1);
  const outside =
    parent &&
    h("li", {}, h("span", {}, parent.name), h("span.dim", {}, "not a class of this build"));
  return h(
    "section.family",
    {},
    outside && [h("h2", {}, "Parent"), h("ul", {}, outside)],
    c.family.map(group),
  );
}

export const confidence = (value) =>
  value !== null &&
  h(
    "span.confidence",
    { title: "The matcher's confidence" },
    h("progress", { value, "aria-hidden": true }),
    percent(value),
  );

/** @param {CandidateView} candidate */
export function sharing({ others, more_others: more }) {
  const links = others.map(({ c: { id, name, split }, what }, place) => [
    place > 0 && ", ",
    h("a", { href: classAddress(id) }, name),
    ` (${what}${split === "extra" ? "" : `, ${split}`})`,
  ]);
  return (
    others.length > 0 &&
    h("p.sharing", {}, "Also the article of ", links, more > 0 && ` and ${more} more`)
  );
}

/** @param {CandidateView} candidate */
export function why({ how, pros, cons, categories }) {
  const facts = {
    Found: how,
    For: pros.join("; "),
    Against: cons.join("; "),
    Category: categories,
  };
  const rows = Object.entries(facts).filter(([, text]) => text);
  return h(
    "dl.why",
    {},
    rows.map(([name, text]) =>
      h(`div.${name.toLowerCase()}`, {}, h("dt", {}, name), h("dd", {}, text)),
    ),
  );
}

export const rejected = (pages) =>
  pages.length > 0 &&
  h(
    "details.rejected",
    {},
    h("summary", {}, `Turned down by the matcher (${pages.length})`),
    h(
      "ul",
      {},
      pages.map(([title, reason]) => h("li", {}, h("strong", {}, title), `: ${reason}`)),
    ),
  );
