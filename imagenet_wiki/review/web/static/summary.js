// Draws the summary above the table of classes: the counts, who has decided what, and the audit.
// A click on a line calls `showOnly` with filters, such as { status: "pending" }, for the table.

/** @import { AuditView, DatasetSummary } from "./protocol" */

import { button, element, formatCount } from "./page.js";

export const STATUSES = ["reviewed", "published", "automatic", "pending", "unmatched"];

/** The flags that a class can have, by the server's name. `tag` is the short form for a row. */
export const FLAGS = {
  leak: { description: "Shared across splits", tag: "across splits" },
  shared: { description: "Shared article", tag: "shared" },
  short: { description: "Very short text", tag: "short" },
  disputed: { description: "Disputed", tag: "disputed" },
  lapsed: { description: "Choice no longer holds", tag: "lapsed" },
  noted: { description: "Has a note", tag: "note" },
};

/**
 * Return the summary's four sections.
 * @param {DatasetSummary} summary
 */
export function summarySections(summary, showOnly) {
  const auditHeading = element("h2", {}, "Audited precision");
  return [
    statusSection(summary, showOnly),
    flagSection(summary, showOnly),
    reviewerSection(summary, showOnly),
    element("section.audit", {}, auditHeading, auditResult(summary.audit)),
  ];
}

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** Draw a list item with a clickable label, and a count beside it. */
function countLine(label, count, onClick) {
  const figure = element("span", {}, formatCount(count));
  return element("li", {}, button(label, "", onClick, "link"), figure);
}

/**
 * Draw how many classes have each status, over all splits, as a bar and as a list.
 * @param {DatasetSummary} summary
 */
function statusSection({ counts: countsBySplit }, showOnly) {
  const bar = element("div.bar");
  const list = element("ul");
  let total = 0;
  for (const status of STATUSES) {
    const count = sum(Object.values(countsBySplit).map((counts) => counts[status]));
    total += count;
    const segment = element(`span.${status}`);
    segment.style.flexGrow = String(count);
    bar.append(segment);
    const label = [element(`span.dot.${status}`), status];
    list.append(countLine(label, count, () => showOnly({ status })));
  }
  return element("section", {}, element("h2", {}, `${formatCount(total)} classes`), bar, list);
}

/**
 * Draw how many classes have each flag.
 * @param {DatasetSummary} summary
 */
function flagSection(summary, showOnly) {
  let shortLabel = `Under ${summary.short_text} characters`;
  // The server is still measuring some texts, so this count may grow.
  if (summary.unmeasured > 0) shortLabel += ", so far";
  const lines = Object.entries(FLAGS).map(([flag, { description }]) => {
    const label = flag === "short" ? shortLabel : description;
    return countLine(label, summary.problems[flag] ?? 0, () => showOnly({ problem: flag }));
  });
  const { best_guess: hasGuesses, broader: hasBroader } = summary.options;
  const additions = [hasGuesses && "guesses", hasBroader && "broader articles"].filter(Boolean);
  let heading = "What looks wrong";
  if (additions.length > 0) heading += `, as exported with ${additions.join(" and ")}`;
  return element("section", {}, element("h2", {}, heading), element("ul", {}, lines));
}

/**
 * Draw a table of how many decisions each person has made, and in what way.
 * @param {DatasetSummary} summary
 */
function reviewerSection({ reviewers }, showOnly) {
  const headings = ["", "Single", "Grid", "Bulk", "24 h"].map((text) => element("th", {}, text));
  const rows = reviewers.map(({ name, single, grid, bulk, recent }) => {
    const nameButton = button(name, "", () => showOnly({ by: name }), "link");
    const contents = [nameButton, ...[single, grid, bulk, recent].map(formatCount)];
    const cells = contents.map((content) => element("td", {}, content));
    return element("tr", {}, cells);
  });
  const content =
    rows.length > 0
      ? element("table", {}, element("tr", {}, headings), rows)
      : element("p.dim", {}, "No one has decided a class yet.");
  return element("section.reviewers", {}, element("h2", {}, "Decisions by reviewer"), content);
}

/**
 * Draw the measured precision of the automatic matches, or else say how to measure it.
 * @param {AuditView | null} audit
 */
function auditResult(audit) {
  if (!audit) {
    return element(
      "p.dim",
      {},
      "Not known yet. To measure how many automatic matches are right, run ",
      element("code", {}, "imagenet-wiki review --web --audit 100"),
    );
  }
  // The advice may end in a command: "40 more would halve the interval: imagenet-wiki review …".
  const [advice, command] = audit.advice.split(": ");
  const shortCommand = command && element("code", {}, command.replace("imagenet-wiki ", ""));
  const precision = element("strong.figure", {}, audit.precision);
  return [
    element("p", {}, precision, ` 95% interval ${audit.interval}`),
    element("p.dim", {}, `${audit.sample} ${advice}`, shortCommand && [": ", shortCommand]),
  ];
}
