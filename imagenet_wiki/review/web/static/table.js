// The dataset as a whole. The filters live in the address, so that a view can be sent or kept.

/** @import { Branch, Summary, TableView, TableRow } from "./protocol" */
/** @import { View } from "./page.js" */

import { exportDialog } from "./export.js";
import {
  attempt,
  button,
  classAddress,
  fill,
  h,
  input,
  number,
  percent,
  remember,
  setFooter,
  share,
} from "./page.js";
import { answerText, statusTag } from "./parts.js";
import { get } from "./server.js";
import { PROBLEMS, STATUSES, drawSummary } from "./summary.js";

const COLUMNS = {
  name: "Class",
  id: "Id",
  split: "Split",
  status: "Status",
  article: "Article",
  confidence: "Confidence",
  length: "Characters",
  by: "By",
};
const TYPING_MS = 30;

/** @returns {View} */
export function tableView(root, go) {
  const query = Object.fromEntries(new URLSearchParams(location.search));
  const [summary, meanings, table] = [h("div.summary"), h("p.meanings"), h("table.classes")];
  let [turn, timer, version, isMeasuring] = [0, 0, "", false];

  const select = (key, label) =>
    /** @type {HTMLSelectElement} */ (
      h("select", { "aria-label": label, onchange: (event) => set({ [key]: event.target.value }) })
    );
  const bound = (key, label, placeholder) =>
    input({
      type: "number",
      min: 0,
      max: 100,
      placeholder,
      "aria-label": label,
      oninput: ({ target }) =>
        target.validity.valid &&
        set({ [key]: target.value && String(target.value / 100) }, TYPING_MS),
    });
  const controls = {
    q: input({
      type: "search",
      className: "words",
      maxLength: 255,
      placeholder: "Search classes and articles",
      "aria-label": "Search",
      oninput: (event) => set({ q: event.target.value }, TYPING_MS),
    }),
    under: input({
      type: "search",
      className: "under",
      maxLength: 255,
      placeholder: "Under: bird",
      "aria-label": "Under",
      onchange: (event) => set({ under: event.target.value }),
      oninput: (event) => event.target.value || set({ under: "" }),
    }),
    status: select("status", "Status"),
    split: select("split", "Split"),
    problem: select("problem", "Flag"),
    by: select("by", "Reviewer"),
    low: bound("low", "Lowest confidence", "0"),
    high: bound("high", "Highest confidence", "100"),
  };
  const { low, high, ...others } = controls;
  const range = h("span.range", {}, "Confidence", low, "to", high, "%");
  const filters = h("div.filters", { role: "search" }, Object.values(others), range);

  function set(values, wait = 0) {
    Object.assign(query, { page: "" }, values);
    for (const key in query) if (!query[key]) delete query[key];
    const search = String(new URLSearchParams(query));
    history.replaceState(null, "", `/table${search && "?"}${search}`);
    clearTimeout(timer);
    timer = setTimeout(() => attempt(update), wait);
  }

  function replace(values) {
    set(values);
    showFilters();
  }

  const only = (values) =>
    replace({ ...Object.fromEntries(Object.keys(query).map((key) => [key, ""])), ...values });

  function showFilters() {
    for (const [key, control] of Object.entries(controls)) {
      const value = query[key] ?? "";
      control.value =
        value && control.type === "number" ? String(Math.round(Number(value) * 100)) : value;
    }
  }

  /** @param {Summary} all */
  function drawOptions({ counts, reviewers }) {
    const names = new Set([...reviewers.map(({ name }) => name), query.by].filter(Boolean));
    const options = {
      status: STATUSES.map((status) => [status]),
      split: Object.keys(counts).map((split) => [split]),
      problem: Object.entries(PROBLEMS).map(([key, [text]]) => [key, text]),
      by: [...names].map((name) => [name]),
    };
    for (const [key, pairs] of Object.entries(options)) {
      const control = controls[key];
      if (control.length === pairs.length + 1) continue; // It may be open.
      const any = ["", `Any ${control.ariaLabel.toLowerCase()}`];
      fill(
        control,
        [any, ...pairs].map(([value, text = value]) => h("option", { value }, text)),
      );
      control.value = query[key] ?? "";
    }
  }

  async function update() {
    const mine = ++turn;
    table.ariaBusy = "true";
    const found = await get("table", { ...query, known: version });
    if (mine !== turn || !root.isConnected) return;
    remember("table", location.pathname + location.search);
    version = found.version;
    if (found.summary) {
      isMeasuring = found.summary.unmeasured > 0;
      drawSummary(summary, found.summary, only);
      drawOptions(found.summary);
    }
    drawMeanings(found.under);
    const heads = h("tr", {}, Object.entries(COLUMNS).map(columnHead), h("th.flags", {}, "Flags"));
    const nothing = h(
      "tr",
      {},
      h("td.nothing.dim", { colSpan: 9 }, found.problem || "No class fits these filters."),
    );
    fill(
      table,
      h("thead", {}, heads),
      h("tbody", {}, found.rows.length ? found.rows.map(row) : nothing),
    );
    table.ariaBusy = "false";
    drawFooter(found);
  }

  /** @param {Branch[]} under */
  function drawMeanings([taken, ...rest]) {
    const named = ({ name, parent }) => (parent ? `${name}, a kind of ${parent}` : name);
    const links = rest.map((other) =>
      button(
        `${named(other)} (${number(other.count)})`,
        "",
        () => replace({ under: other.id }),
        "link",
      ),
    );
    fill(
      meanings,
      rest.length > 0 && [h("span", {}, `Under ${named(taken)}. It can also mean:`), links],
    );
  }

  /** @param {TableView} found */
  function drawFooter({ page, page_size: size, rows, count, under: [taken] }) {
    const first = (page - 1) * size;
    const last = first + rows.length;
    const turnTo = (text, to, isThere) => {
      const action = () => (set({ page: String(to) }), filters.scrollIntoView());
      return Object.assign(button(text, "", action, "again"), { disabled: !isThere });
    };
    const part = count > rows.length ? `${number(first + 1)} to ${number(last)} of ` : "";
    const found = `${part}${number(count)} ${count === 1 ? "class" : "classes"}`;
    setFooter(
      [
        turnTo("Previous", page - 1, first > 0),
        turnTo("Next", page + 1, last < count),
        h("span.found", {}, found, taken && ` under ${taken.name} (${taken.id})`),
        Object.keys(query).some((key) => key in controls) &&
          button("Clear the filters", "", () => only({}), "link"),
      ],
      [
        button("Link", "", () => share("this table", location.href)),
        button("Export…", "", exportDialog, "primary"),
      ],
    );
  }

  function columnHead([key, text]) {
    const order = query.sort !== key ? null : query.descending ? "descending" : "ascending";
    const onclick = () => set({ sort: key, descending: order === "ascending" ? "true" : "" });
    return h(`th.${key}`, { ariaSort: order }, h("button.quiet", { onclick }, text));
  }

  /** @param {TableRow} entry */
  function row({ brief: c, gloss, guess, confidence, length, by, via, problems }) {
    const article = c.articles ? answerText(c.articles) : guess && `${guess}?`;
    const flags = problems
      .filter((problem) => problem !== "shared" || !problems.includes("leak"))
      .map((problem) =>
        h(`span.tag.${problem}`, { title: PROBLEMS[problem][0] }, PROBLEMS[problem][1]),
      );
    const onclick = (event) => {
      history.replaceState({ scroll: root.scrollTop }, ""); // for the way back
      if (!event.target.closest("a") && !String(getSelection())) go(classAddress(c.id));
    };
    return h(
      "tr",
      { onclick },
      h(
        "td.name",
        { title: gloss },
        h("a", { href: classAddress(c.id) }, c.name),
        h("span.dim", {}, gloss),
      ),
      h("td.id.dim", {}, c.id),
      h("td.split", {}, c.split),
      h("td.status", {}, statusTag(c.status)),
      h(`td.article.${c.articles?.length ? "" : "dim"}`, { title: article }, article),
      h(
        "td.confidence",
        {},
        confidence !== null && c.status !== "unmatched" && percent(confidence),
      ),
      h("td.length", {}, length !== null && number(length)),
      h("td.by", {}, by, via && h("span.dim", {}, ` ${via}`)),
      h("td.flags", {}, flags),
    );
  }

  return {
    action: (key) => (key === "/" ? () => controls.q.focus() : undefined),
    logIsAt: (now) => version && (isMeasuring || !version.startsWith(`${now}.`)) && update(),
    async load() {
      document.title = "Dataset · imagenet-wiki";
      fill(root, summary, filters, meanings, table);
      showFilters();
      await update();
      root.scrollTop = history.state?.scroll ?? 0;
    },
  };
}
