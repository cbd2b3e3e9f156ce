// The view that lists every class in a table, under a summary and a row of filters.
// The query (the filters, the order and the page) lives in the address, so that it can be sent to a
// colleague or bookmarked. Its keys are the fields of TableQuery in bodies.py.

/** @import { DatasetSummary, SubtreeView, TableRow, TableView } from "./protocol" */
/** @import { View } from "./page.js" */

import { joinLabels, statusTag } from "./articles.js";
import { shareLink } from "./dialogs.js";
import { openExportDialog } from "./export.js";
import {
  button,
  classAddress,
  element,
  fill,
  formatCount,
  formatPercent,
  input,
  keepingFocus,
  saveForTab,
  setFooter,
  showingErrors,
} from "./page.js";
import { get } from "./server.js";
import { FLAGS, STATUSES, summarySections } from "./summary.js";

// These are the headings of the columns that can be sorted, by their value of `sort`.
const SORTABLE_COLUMNS = {
  name: "Class",
  id: "Id",
  split: "Split",
  status: "Status",
  article: "Article",
  confidence: "Confidence",
  length: "Characters",
  by: "By",
};
// Apart from the filters, a query has these keys.
const ORDER_AND_PAGE_KEYS = ["sort", "descending", "page"];
// Keys that are typed within this time of each other cause only one request.
const TYPING_DELAY_MS = 30;
// This repeats a limit in bodies.py.
const MAX_QUERY_CHARACTERS = 255;

/**
 * Create the table inside `root`. `navigate` opens another address of this page.
 * @param {HTMLElement} root
 * @returns {View}
 */
export function tableView(root, navigate) {
  const controls = makeFilterControls(changeQuery);
  // A link that has passed through mail or a chat may have gained other parameters.
  const parameters = [...new URLSearchParams(location.search)];
  const isKnown = (key) => Object.hasOwn(controls, key) || ORDER_AND_PAGE_KEYS.includes(key);
  let query = Object.fromEntries(parameters.filter(([key]) => isKnown(key)));
  let drawnVersion = ""; // the server's version of the data on screen
  let isServerMeasuring = false; // whether the lengths of some texts are still to come
  let requestCount = 0;
  let updateTimer = 0;

  const { low, high, ...otherControls } = controls;
  const confidenceRange = element("span.range", {}, "Confidence", low, "to", high, "%");
  const filterControls = [...Object.values(otherControls), confidenceRange];
  const filterBar = element("div.filters", { role: "search" }, filterControls);
  const summaryPanel = element("div.summary");
  const meaningsLine = element("p.meanings");
  const table = element("table.classes");

  // The query

  function queryAddress() {
    const search = String(new URLSearchParams(query));
    return search ? `/table?${search}` : "/table";
  }

  /**
   * Merge `changes` into the query, where "" removes a key, and update the address. After
   * `delayMs`, fetch the rows. The table returns to its first page, unless `changes` gives a page.
   */
  function changeQuery(changes, delayMs = 0) {
    const entries = Object.entries({ ...query, page: "", ...changes });
    query = Object.fromEntries(entries.filter(([, value]) => value));
    history.replaceState(null, "", queryAddress());
    clearTimeout(updateTimer);
    updateTimer = setTimeout(() => showingErrors(update), delayMs);
  }

  /** Drop the whole query, and filter by `filters` alone. */
  function showOnly(filters) {
    query = {};
    changeQuery(filters);
    copyQueryToControls();
  }

  /** Make the filters' controls show the query, after a link or a button has changed it. */
  function copyQueryToControls() {
    for (const [key, control] of Object.entries(controls)) {
      const value = query[key] ?? "";
      // The query has a confidence from 0 to 1, and its control shows a percentage.
      const isConfidence = value !== "" && control.type === "number";
      control.value = isConfidence ? String(Math.round(Number(value) * 100)) : value;
    }
  }

  // Fetching and drawing

  /** Draw the view, and scroll to where the reviewer was before they opened a class from it. */
  async function load() {
    document.title = "Dataset · imagenet-wiki";
    fill(root, summaryPanel, filterBar, meaningsLine, table);
    copyQueryToControls();
    await update();
    root.scrollTop = history.state?.scroll ?? 0;
  }

  /** Fetch the rows for the query, and draw them. Only the latest request's reply counts. */
  async function update() {
    requestCount += 1;
    const requestNumber = requestCount;
    table.ariaBusy = "true";
    const reply = await get("table", { ...query, known: drawnVersion });
    if (requestNumber !== requestCount || !root.isConnected) return;
    saveForTab("table", queryAddress());
    drawnVersion = reply.version;
    keepingFocus(() => draw(reply));
  }

  /** @param {TableView} reply */
  function draw(reply) {
    // The server sends a summary only if it differs from that on screen.
    if (reply.summary) {
      isServerMeasuring = reply.summary.unmeasured > 0;
      fill(summaryPanel, summarySections(reply.summary, showOnly));
      fillMenus(reply.summary);
    }
    drawMeanings(reply.under);
    drawTable(reply);
    drawFooter(reply);
  }

  /** Fetch the rows again if the data has changed, or if more texts may have been measured. */
  async function onPing(dataVersion) {
    if (!drawnVersion) return;
    // The table's version is the data's version, a dot, and the count of unmeasured texts.
    const hasDataChanged = !drawnVersion.startsWith(`${dataVersion}.`);
    if (hasDataChanged || isServerMeasuring) await update();
  }

  /**
   * Give the four drop-down filters their options.
   * @param {DatasetSummary} summary
   */
  function fillMenus({ counts: countsBySplit, reviewers }) {
    const reviewerNames = new Set(reviewers.map(({ name }) => name).filter(Boolean));
    // The address may name someone who has no decision in force.
    if (query.by) reviewerNames.add(query.by);
    const flagNames = Object.keys(FLAGS);
    fillMenu(controls.status, STATUSES, query.status);
    fillMenu(controls.split, Object.keys(countsBySplit), query.split);
    fillMenu(controls.problem, flagNames, query.problem, (flag) => FLAGS[flag].description);
    fillMenu(controls.by, [...reviewerNames], query.by);
  }

  /**
   * If the "Under" filter's name has several meanings, say which was used, and offer the others.
   * @param {SubtreeView[]} meanings The meaning that was used comes first.
   */
  function drawMeanings([used, ...others]) {
    if (others.length === 0) {
      fill(meaningsLine);
      return;
    }
    const buttons = others.map((meaning) => {
      const useMeaning = () => {
        changeQuery({ under: meaning.id });
        copyQueryToControls();
      };
      const text = `${describeMeaning(meaning)} (${formatCount(meaning.count)})`;
      return button(text, "", useMeaning, "link");
    });
    const explanation = `Under ${describeMeaning(used)}. It can also mean:`;
    fill(meaningsLine, element("span", {}, explanation), buttons);
  }

  /**
   * Draw the headings and the rows, or else one row that says why there are none.
   * @param {TableView} reply
   */
  function drawTable({ rows, problem }) {
    const headings = Object.keys(SORTABLE_COLUMNS).map(sortableHeading);
    headings.push(element("th.flags", {}, "Flags"));
    const body = rows.map((row) => drawRow(row, (event) => onRowClick(event, row.brief.id)));
    if (body.length === 0) {
      const reason = problem || "No class fits these filters.";
      const cell = element("td.nothing.dim", { colSpan: headings.length }, reason);
      body.push(element("tr", {}, cell));
    }
    fill(table, element("thead", {}, element("tr", {}, headings)), element("tbody", {}, body));
    table.ariaBusy = "false";
  }

  /** Draw a column's heading. A click sorts by that column, and another reverses the order. */
  function sortableHeading(column) {
    let order = null;
    if (query.sort === column) order = query.descending ? "descending" : "ascending";
    const descending = order === "ascending" ? "true" : "";
    const onclick = () => changeQuery({ sort: column, descending });
    const sortButton = element("button.quiet", { onclick }, SORTABLE_COLUMNS[column]);
    return element(`th.${column}`, { ariaSort: order }, sortButton);
  }

  /** Open the clicked row's class, unless the click was on a link or was selecting text. */
  function onRowClick(event, classId) {
    // The Back button will return to this place in the table.
    history.replaceState({ scroll: root.scrollTop }, "");
    const isSelectingText = String(getSelection()) !== "";
    if (!event.target.closest("a") && !isSelectingText) navigate(classAddress(classId));
  }

  /**
   * Put the paging buttons, the count of classes, and the Link and Export buttons in the footer.
   * @param {TableView} reply
   */
  function drawFooter({ page, page_size: pageSize, rows, count, under: [subtree] }) {
    const rowsBefore = (page - 1) * pageSize;
    const lastRow = rowsBefore + rows.length;
    let countText = count === 1 ? "1 class" : `${formatCount(count)} classes`;
    if (count > rows.length) {
      countText = `${formatCount(rowsBefore + 1)} to ${formatCount(lastRow)} of ${countText}`;
    }
    if (subtree) countText += ` under ${subtree.name} (${subtree.id})`;
    const isFiltered = Object.keys(query).some((key) => key in controls);
    setFooter(
      [
        pageButton("Previous", page - 1, rowsBefore > 0),
        pageButton("Next", page + 1, lastRow < count),
        element("span.found", {}, countText),
        isFiltered && button("Clear the filters", "", () => showOnly({}), "link"),
      ],
      [
        button("Link", "", () => shareLink("this table", queryAddress())),
        button("Export…", "", openExportDialog, "primary"),
      ],
    );
  }

  /** Make a button that turns to this page of the table. It is disabled unless the page exists. */
  function pageButton(text, page, pageExists) {
    const turnPage = () => {
      changeQuery({ page: String(page) });
      filterBar.scrollIntoView();
    };
    const created = button(text, "", turnPage, "again");
    created.disabled = !pageExists;
    return created;
  }

  const keyActions = { "/": () => controls.q.focus() };
  return { load, actionFor: (key) => keyActions[key], onPing };
}

/**
 * Make a control for each filter, by its key in the query. When one is used, it calls `changeQuery`
 * with the changed key and value, and with a delay if the user may still be typing.
 */
function makeFilterControls(changeQuery) {
  function menu(key, label) {
    const onchange = (event) => changeQuery({ [key]: event.target.value });
    return /** @type {HTMLSelectElement} */ (element("select", { "aria-label": label, onchange }));
  }

  /** Make a box for a percentage, which goes into the query as a share from 0 to 1. */
  function percentBox(key, label, placeholder) {
    const oninput = ({ target: box }) => {
      if (!box.validity.valid) return;
      const share = box.value === "" ? "" : String(box.value / 100);
      changeQuery({ [key]: share }, TYPING_DELAY_MS);
    };
    return input({ type: "number", min: 0, max: 100, placeholder, "aria-label": label, oninput });
  }

  return {
    q: input({
      type: "search",
      className: "words",
      maxLength: MAX_QUERY_CHARACTERS,
      placeholder: "Search classes and articles",
      "aria-label": "Search",
      oninput: (event) => changeQuery({ q: event.target.value }, TYPING_DELAY_MS),
    }),
    under: input({
      type: "search",
      className: "under",
      maxLength: MAX_QUERY_CHARACTERS,
      placeholder: "Under: bird",
      "aria-label": "Under",
      // Half a name would be an error, so this waits for the whole. Only clearing it acts at once.
      onchange: (event) => changeQuery({ under: event.target.value }),
      oninput: (event) => {
        if (event.target.value === "") changeQuery({ under: "" });
      },
    }),
    status: menu("status", "Status"),
    split: menu("split", "Split"),
    problem: menu("problem", "Flag"),
    by: menu("by", "Reviewer"),
    low: percentBox("low", "Lowest confidence", "0"),
    high: percentBox("high", "Highest confidence", "100"),
  };
}

/** Give a drop-down an "Any …" option and one for each value, whose text comes from `textOf`. */
function fillMenu(menu, values, selected, textOf = (value) => value) {
  // A menu that has as many options already is left alone, since the user may have it open.
  if (menu.length === values.length + 1) return;
  const anyOption = element("option", { value: "" }, `Any ${menu.ariaLabel.toLowerCase()}`);
  const options = values.map((value) => element("option", { value }, textOf(value)));
  fill(menu, anyOption, options);
  menu.value = selected ?? "";
}

/**
 * Name one meaning of a word, as in "crane, a kind of wading bird".
 * @param {SubtreeView} meaning
 */
function describeMeaning({ name, parent }) {
  return parent ? `${name}, a kind of ${parent}` : name;
}

/**
 * Draw one class's row. An undecided class shows its top candidate, with a question mark.
 * An article that only the export's options give it is marked as exported.
 * @param {TableRow} row
 */
function drawRow(row, onclick) {
  const { brief, gloss, guess, stand_in: standIn, confidence, length, by, via, problems } = row;
  let articleText = "";
  if (standIn) articleText = `Exported: ${standIn}`;
  else if (brief.articles) articleText = joinLabels(brief.articles);
  else if (guess) articleText = `${guess}?`;
  const articleTag = brief.articles?.length ? "td.article" : "td.article.dim";
  const hasConfidence = confidence !== null && brief.status !== "unmatched";
  const link = element("a", { href: classAddress(brief.id) }, brief.name);
  return element(
    "tr",
    { onclick },
    element("td.name", { title: gloss }, link, element("span.dim", {}, gloss)),
    element("td.id.dim", {}, brief.id),
    element("td.split", {}, brief.split),
    element("td.status", {}, statusTag(brief.status)),
    element(articleTag, { title: articleText }, articleText),
    element("td.confidence", {}, hasConfidence && formatPercent(confidence)),
    element("td.length", {}, length !== null && formatCount(length)),
    element("td.by", {}, by, via && element("span.dim", {}, ` ${via}`)),
    element("td.flags", {}, flagTags(problems)),
  );
}

/** Draw a tag for each flag. "leak" means shared across splits, so "shared" is then left out. */
function flagTags(flags) {
  const shown = flags.includes("leak") ? flags.filter((flag) => flag !== "shared") : flags;
  return shown.map((flag) => {
    const { description, tag } = FLAGS[flag];
    return element(`span.tag.${flag}`, { title: description }, tag);
  });
}
