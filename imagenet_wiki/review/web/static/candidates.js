// Draws the candidate articles on the right of the review screen, and the dialog for reading one.
// Nothing here holds state. A click only sends an intent, and the server replies with a new screen.

/** @import { ArticleView, CandidateView, ClassView, Intent, Screen, SectionView } from "./protocol" */
/** @typedef {(intent: Partial<Intent>) => Promise<unknown>} IntentSender */

import {
  articleName,
  drawProse,
  highlightedText,
  joinLabels,
  leadPicture,
  wikiLink,
} from "./articles.js";
import { dialog, openDialog } from "./dialogs.js";
import {
  button,
  capitalise,
  classAddress,
  element,
  formatPercent,
  input,
  showingErrors,
} from "./page.js";

// These keys pick the first ten candidates, in order.
const DIGIT_KEYS = "1234567890";

/**
 * Draw what stands above the list: the heading of a search or of sections, a warning that no
 * candidate is likely, or the matcher's verdict. `goBack` leaves a search or the sections.
 * @param {Screen} screen
 * @param {ClassView} imageClass
 */
export function listHeader({ heading, candidates }, imageClass, goBack) {
  if (heading) {
    return [
      element("h2", {}, heading),
      element("span.dim.typing", {}, "↓ or Esc leaves the search box"),
      button("Back", "Esc", goBack, "small"),
    ];
  }
  if (candidates.length === 0) {
    const advice = "No candidate. Search for one, or press n if there is no article.";
    return element("p.warning", {}, advice);
  }
  if (candidates.every((candidate) => candidate.is_long_shot)) {
    return element("p.warning", {}, "None of these is likely to be the class's own article.");
  }
  if (imageClass.verdict) return element("p.dim", {}, `The matcher: ${imageClass.verdict}.`);
  return null;
}

/**
 * Draw one candidate as an item of the list. A click that hits no control highlights it.
 * @param {CandidateView} candidate
 * @param {number} number Its place in the list, from 1.
 * @param {IntentSender} send
 */
export function candidateCard(candidate, number, send) {
  const { title, section } = candidate.part;
  const text = [
    element("p.opening", {}, highlightedText(candidate.opening)),
    candidate.nesting && element("p.nesting", {}, capitalise(candidate.nesting)),
    sharingWarning(candidate),
    evidenceList(candidate),
    element("div.actions", {}, cardActions(candidate, number, send)),
  ];
  const onclick = (event) => {
    if (!event.target.closest("a, input")) showingErrors(() => send({ act: "highlight", number }));
  };
  const card = element(
    candidate.is_long_shot ? "li.candidate.long-shot" : "li.candidate",
    { onclick },
    element("div.row", {}, cardHeader(candidate, number, send)),
    element("div.details", {}, element("div.text", {}, text), !section && leadPicture(title)),
  );
  card.style.setProperty("--depth", String(candidate.depth));
  return card;
}

/**
 * Draw a candidate's first row: its checkbox, key, title, supporters, confidence and Choose button.
 * @param {CandidateView} candidate
 * @param {number} number Its place in the list, from 1.
 * @param {IntentSender} send
 */
function cardHeader(candidate, number, send) {
  const digit = DIGIT_KEYS[number - 1] ?? "";
  const checkbox = input({
    type: "checkbox",
    "aria-label": `Mark ${candidate.label}`,
    title: "Tick, to choose several",
  });
  checkbox.onclick = (event) => {
    // The tick appears only when the server has it.
    event.preventDefault();
    showingErrors(() => send({ act: "tick", number }));
  };
  // The style sheet shows the words "with the ticked" only while something is ticked.
  const chooseText = ["Choose", element("span.too", {}, " with the ticked")];
  return [
    checkbox,
    digit && element("kbd.digit", { "aria-hidden": true }, digit),
    element("h3", {}, articleName(candidate.part)),
    candidate.named_by.map((name) => element("span.tag.published", {}, name)),
    element("span.gap"),
    confidenceBar(candidate.confidence),
    button(chooseText, digit, () => send({ act: "choose", number }), "choose.single"),
  ];
}

/**
 * Draw the small buttons and the link at the bottom of a candidate.
 * @param {CandidateView} candidate
 * @param {number} number Its place in the list, from 1.
 * @param {IntentSender} send
 */
function cardActions(candidate, number, send) {
  const isBroader = candidate.part.relation === "broader";
  const chooseAsBroader = () => send({ act: "choose", number, relation: "broader" });
  return [
    button("Read", "R", () => send({ act: "read", number }), "small"),
    button("Sections", "C", () => send({ act: "sections", number }), "small"),
    !isBroader && button("As broader", "B", chooseAsBroader, "small.single"),
    wikiLink(candidate),
  ];
}

/** Draw a confidence from 0 to 1 as a bar and a percentage. Return null if it is null. */
function confidenceBar(confidence) {
  if (confidence === null) return null;
  const bar = element("progress", { value: confidence, "aria-hidden": true });
  const title = "The matcher's confidence";
  return element("span.confidence", { title }, bar, formatPercent(confidence));
}

/**
 * Say which other classes have this article already, with links. Return null if none has.
 * @param {CandidateView} candidate
 */
function sharingWarning({ others, more_others: unlistedCount }) {
  if (others.length === 0) return null;
  const links = others.map(({ c: { id, name, split }, what: description }, index) => [
    index > 0 && ", ",
    element("a", { href: classAddress(id) }, name),
    split === "extra" ? ` (${description})` : ` (${description}, ${split})`,
  ]);
  const more = unlistedCount > 0 && ` and ${unlistedCount} more`;
  return element("p.sharing", {}, "Also the article of ", links, more);
}

/**
 * List how the candidate was found, what speaks for and against it, and its categories.
 * @param {CandidateView} candidate
 */
function evidenceList({ how, pros, cons, categories }) {
  const textByHeading = {
    Found: how,
    For: pros.join("; "),
    Against: cons.join("; "),
    Category: categories,
  };
  const list = element("dl.why");
  for (const [heading, text] of Object.entries(textByHeading)) {
    if (!text) continue;
    const pair = [element("dt", {}, heading), element("dd", {}, text)];
    list.append(element(`div.${heading.toLowerCase()}`, {}, pair));
  }
  return list;
}

/** Draw a folded list of the matcher's rejections, from [title, reason] pairs, or null if none. */
export function rejectedList(rejections) {
  if (rejections.length === 0) return null;
  const items = rejections.map(([title, reason]) =>
    element("li", {}, element("strong", {}, title), `: ${reason}`),
  );
  const summary = element("summary", {}, `Turned down by the matcher (${rejections.length})`);
  return element("details.rejected", {}, summary, element("ul", {}, items));
}

/**
 * Open a dialog with a candidate's whole article, and buttons that choose it or a section.
 * @param {ArticleView} article
 * @param {Screen} screen The screen on which the reviewer asked to read it.
 * @param {IntentSender} send
 */
export function openArticle({ number, prose }, screen, send) {
  const candidate = screen.candidates[number - 1];
  const { title, section } = candidate.part;

  /** Make a button that chooses the article in this relation, or as offered if that is null. */
  function chooseButton(text, relation, style = "", sectionHeading = "") {
    const choose = () => {
      dialog.close();
      return send({ act: "choose", number, relation, text: sectionHeading });
    };
    return button(text, "", choose, style);
  }

  /** @param {SectionView} section */
  function sectionButton({ name, subsection_count: count }) {
    if (!name) return null;
    let text = "Choose this section";
    if (count > 0)
      text += count === 1 ? ", with its subsection" : `, with its ${count} subsections`;
    return chooseButton(text, "section", "small", name);
  }

  const content = [
    element("div.line", {}, relationButtons(candidate, chooseButton), wikiLink(candidate)),
    tickedReminder(screen, number),
    element("div.prose", {}, leadPicture(title), drawProse(prose, sectionButton)),
  ];
  openDialog(`${title}, for ${screen.c?.brief.name}`, content, "wide");
  if (section) dialog.querySelector(`[data-name="${CSS.escape(section)}"]`)?.scrollIntoView();
}

/**
 * Return a button for each way to choose the candidate. The first chooses it as it is offered.
 * @param {CandidateView} candidate
 * @param {(text: string, relation: string | null, style?: string) => Node} chooseButton
 */
function relationButtons({ part }, chooseButton) {
  if (part.relation === "broader") {
    return [
      chooseButton("Choose this article, as broader", "broader", "primary"),
      chooseButton("As the class's own", "same"),
    ];
  }
  if (part.relation === "section") {
    return [
      chooseButton(`Choose the section ${part.section}`, null, "primary"),
      chooseButton("The whole article", "same"),
      chooseButton("As broader", "broader"),
    ];
  }
  return [
    chooseButton("Choose this article", "same", "primary"),
    chooseButton("As broader", "broader"),
  ];
}

/**
 * Say which ticked candidates would be saved along with candidate `number`, or return null if none.
 * @param {Screen} screen
 */
function tickedReminder({ shown, candidates }, number) {
  const otherTicked = shown.marked.filter((index) => index !== number - 1);
  if (otherTicked.length === 0) return null;
  const labels = joinLabels(otherTicked.map((index) => candidates[index].label));
  return element("p.dim", {}, `It is saved together with what is ticked: ${labels}.`);
}
