// Draws the left side of the review screen: the class itself, and its relatives.

/** @import { ClassSummary, ClassView, RelativeGroup } from "./protocol" */

import { joinLabels, statusTag } from "./articles.js";
import { openDialog, shareLink } from "./dialogs.js";
import { button, capitalise, classAddress, element, fill } from "./page.js";

// The panel has room for this many photographs. A click shows them all.
const MAX_PHOTOS_IN_PANEL = 9;
// With no more photographs than this, the style sheet makes each larger.
const FEW_PHOTOS = 4;
// A longer list of relatives is cut to this length, until the reviewer asks for all.
const RELATIVES_SHOWN_AT_FIRST = 5;

/**
 * Draw the class's names, definition, ancestors, present answer, warnings, notes and photographs.
 * @param {ClassView} imageClass
 */
export function classPanel(imageClass) {
  const { id, name, split, status } = imageClass.brief;
  const otherNames = imageClass.other_names;
  const ancestorLinks = imageClass.path.map((ancestor) =>
    element("a", { href: `/table?under=${encodeURIComponent(ancestor.id)}` }, ancestor.name),
  );
  const facts = [
    statusTag(status),
    element("span.dim", {}, `${id} · ${split}`),
    button("Link", "", () => shareLink(name, classAddress(id)), "small"),
  ];
  const description = [
    element("h1", {}, name),
    otherNames.length > 0 && element("p.names", {}, otherNames.join(", ")),
    element("p.gloss", {}, imageClass.gloss),
    element("p.path", {}, ancestorLinks),
    element("p.facts", {}, facts),
    presentAnswer(imageClass),
    imageClass.warnings.map((warning) => element("p.warning", {}, capitalise(warning))),
    element("div.notes", {}, imageClass.notes.map(drawNote)),
  ];
  return element(
    "section.class",
    {},
    element("div.about", {}, description),
    photoButton(name, imageClass.photos),
  );
}

/**
 * Say which articles the class has now, and who chose them. Return null if it is undecided.
 * @param {ClassView} imageClass
 */
function presentAnswer({ brief, by: reviewer }) {
  if (!brief.articles) return null;
  const articles = element("strong", {}, joinLabels(brief.articles));
  return element("p.answer", {}, "Now: ", articles, reviewer && `, by ${reviewer}`);
}

function drawNote([author, text]) {
  return element("p.note", {}, element("strong", {}, `${author}: `), text);
}

/** Draw the first photographs as a button that enlarges them all, or return null if none. */
function photoButton(className, addresses) {
  if (addresses.length === 0) return null;
  const drawPhoto = (address) => element("img", { src: address, alt: "" });
  const enlarge = () => {
    openDialog(className, element("div.gallery", {}, addresses.map(drawPhoto)), "wide");
  };
  return element(
    addresses.length > FEW_PHOTOS ? "button.photos" : "button.photos.few",
    { onclick: enlarge, "aria-label": `Photographs of ${className}` },
    addresses.slice(0, MAX_PHOTOS_IN_PANEL).map(drawPhoto),
  );
}

/**
 * Draw the class's parent, siblings and children, each with its articles.
 * @param {ClassView} imageClass
 * @param {Set<string>} unfolded The headings whose classes are all shown. "Show all" adds to it.
 */
export function familyPanel(imageClass, unfolded) {
  const groups = imageClass.family.map((group) => relativeGroup(group, unfolded));
  return element("section.family", {}, parentOutsideBuild(imageClass), groups);
}

/**
 * Name the class's parent if that is only an ancestor, and no class of the build. Else return null.
 * @param {ClassView} imageClass
 */
function parentOutsideBuild({ family, path }) {
  const parent = path.at(-1);
  if (!parent || family[0]?.heading === "Parent") return null;
  const name = element("span", {}, parent.name);
  const row = element("li", {}, name, element("span.dim", {}, "not a class of this build"));
  return [element("h2", {}, "Parent"), element("ul", {}, row)];
}

/**
 * Draw a heading such as "Siblings" with the first few classes, and a button that shows the others.
 * @param {RelativeGroup} group
 */
function relativeGroup({ heading, count, classes }, unfolded) {
  const shown = unfolded.has(heading) ? classes : classes.slice(0, RELATIVES_SHOWN_AT_FIRST);
  const list = element("ul", {}, shown.map(relativeRow));
  const showAll = () => {
    unfolded.add(heading);
    fill(list, classes.map(relativeRow));
    showAllButton.remove();
  };
  // The server sends only the first classes of a very large group.
  const buttonText = count > classes.length ? `Show ${classes.length} of them` : "Show all";
  const showAllButton = button(buttonText, "", showAll, "link");
  const title = [
    heading,
    count > 1 && element("span.count", {}, String(count)),
    classes.length > shown.length && showAllButton,
  ];
  return [element("h2", {}, title), list];
}

/**
 * Draw a link to a related class, and beside it that class's articles.
 * @param {ClassSummary} relative
 */
function relativeRow({ id, name, articles }) {
  const answer = articles ? joinLabels(articles) : "undecided";
  return element(
    "li",
    {},
    element("a", { href: classAddress(id), title: name }, name),
    element(articles?.length ? "span" : "span.dim", { title: answer }, answer),
  );
}
