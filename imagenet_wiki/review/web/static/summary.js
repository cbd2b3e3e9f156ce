// Above the table: the counts, who has done what, and the audit.

/** @import { AuditView, Summary } from "./protocol" */

import { button, fill, h, number } from "./page.js";

export const STATUSES = ["reviewed", "published", "automatic", "pending", "unmatched"];
export const PROBLEMS = {
  leak: ["Shared across splits", "across splits"],
  shared: ["Shared article", "shared"],
  short: ["Very short text", "short"],
  disputed: ["Disputed", "disputed"],
  lapsed: ["Choice no longer holds", "lapsed"],
  noted: ["Has a note", "note"],
};

/** `only` filters the table.
 * @param {Summary} all */
export function drawSummary(summary, all, only) {
  const line = (text, count, values) =>
    h(
      "li",
      {},
      button(text, "", () => only(values), "link"),
      h("span", {}, number(count)),
    );
  const totals = STATUSES.map((status) =>
    Object.values(all.counts).reduce((sum, of) => sum + of[status], 0),
  );
  const parts = STATUSES.map((status) => h(`span.${status}`));
  parts.forEach((part, place) => (part.style.flexGrow = String(totals[place])));
  const people = all.reviewers.map(({ name, single, grid, bulk, recent }) =>
    h(
      "tr",
      {},
      h(
        "td",
        {},
        button(name, "", () => only({ by: name }), "link"),
      ),
      [single, grid, bulk, recent].map((n) => h("td", {}, number(n))),
    ),
  );
  const heads = h(
    "tr",
    {},
    ["", "Single", "Grid", "Bulk", "24 h"].map((text) => h("th", {}, text)),
  );
  fill(
    summary,
    h(
      "section",
      {},
      h("h2", {}, `${number(totals.reduce((a, b) => a + b))} classes`),
      h("div.bar", {}, parts),
      h(
        "ul",
        {},
        STATUSES.map((status, place) =>
          line([h(`span.dot.${status}`), status], totals[place], { status }),
        ),
      ),
    ),
    h(
      "section",
      {},
      h("h2", {}, "What looks wrong"),
      h(
        "ul",
        {},
        Object.entries(PROBLEMS).map(([problem, [text]]) =>
          line(
            problem === "short"
              ? `Under ${all.short_text} characters${all.unmeasured ? ", so far" : ""}`
              : text,
            all.problems[problem] ?? 0,
            { problem },
          ),
        ),
      ),
    ),
    h(
      "section.reviewers",
      {},
      h("h2", {}, "Decisions by reviewer"),
      people.length
        ? h("table", {}, heads, people)
        : h("p.dim", {}, "No one has decided a class yet."),
    ),
    h("section.audit", {}, h("h2", {}, "Audited precision"), audit(all.audit)),
  );
}

/** @param {AuditView | null} found */
function audit(found) {
  if (!found) {
    return h(
      "p.dim",
      {},
      "Not known yet. To measure how many automatic matches are right, run ",
      h("code", {}, "imagenet-wiki review --web --audit 100"),
    );
  }
  const [advice, command] = found.advice.split(": ");
  const how = command && [": ", h("code", {}, command.replace("imagenet-wiki ", ""))];
  return [
    h("p", {}, h("strong.figure", {}, found.precision), ` 95% interval ${found.interval}`),
    h("p.dim", {}, `${found.sample} ${advice}`, how),
  ];
}
