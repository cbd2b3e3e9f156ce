// The Export dialog. An export runs on the server, so it outlasts both the dialog and the page.
// While a tab waits for an export to end, it has "exporting" set in its storage.

/** @import { ExportState } from "./protocol" */

import { dialog, openDialog } from "./dialogs.js";
import {
  button,
  element,
  errorMessage,
  fill,
  input,
  loadForTab,
  saveForTab,
  showNotice,
} from "./page.js";
import { get, post } from "./server.js";

// This bounds how long the end of an export goes unnoticed.
const POLL_INTERVAL_MS = 400;
const SERVER_STOPPED = "The server was stopped during the export. Export again.";
const SERVER_GONE = "The server does not answer, so it is unknown whether the export has finished.";

/** @type {Intl.DateTimeFormatOptions} */
const TIME_FORMAT = { dateStyle: "medium", timeStyle: "short" };

const statusArea = element("div", { role: "status" });
let isPolling = false;

/** Open the dialog, with the options of the dataset that the server's folder holds now. */
export async function openExportDialog() {
  const state = await get("exported");
  const bestGuessBox = input({ type: "checkbox", checked: state.options.best_guess });
  const broaderBox = input({ type: "checkbox", checked: state.options.broader });
  const chosenOptions = () => ({ best_guess: bestGuessBox.checked, broader: broaderBox.checked });

  const listLink = element("a", { download: "list.csv" }, "a list of titles");
  function updateListLink() {
    const options = `best_guess=${bestGuessBox.checked}&broader=${broaderBox.checked}`;
    listLink.setAttribute("href", `/download/list.csv?${options}`);
  }
  bestGuessBox.onchange = updateListLink;
  broaderBox.onchange = updateListLink;
  updateListLink();

  drawStatus(state);
  if (state.is_running) saveForTab("exporting", true);
  const folder = element("code", {}, state.out);
  const bestGuessText = "Give each pending class its top candidate, if that has 10% or more";
  const start = () => startExport(chosenOptions());
  openDialog("Export", [
    element("p", {}, "The dataset is written to ", folder, ", on the server's machine."),
    element("label", {}, bestGuessBox, bestGuessText),
    element("label", {}, broaderBox, "Give a class without an article a broader one"),
    element("div.line", {}, button("Export the dataset", "", start, "primary")),
    statusArea,
    downloadOffer(listLink),
  ]);
}

/** Draw a sentence that offers two CSV files: the sheet, and the list that `listLink` leads to. */
function downloadOffer(listLink) {
  const sheetProperties = { href: "/download/sheet.csv", download: "sheet.csv" };
  return element(
    "p.dim",
    {},
    "Or download ",
    element("a", sheetProperties, "a sheet of all classes"),
    ", or ",
    listLink,
    " with these options, which does not mark guesses, sections or broader articles.",
  );
}

/** Ask the server to export with these options. A refusal is shown in the dialog. */
async function startExport(options) {
  try {
    drawStatus(await post("export", options));
    saveForTab("exporting", true);
    reportWhenExportEnds();
  } catch (error) {
    fill(statusArea, element("p.problem", {}, errorMessage(error)));
  }
}

/**
 * Wait for this tab's export, if it has one, and say how it ended. The report goes in the Export
 * dialog if that is still open, and otherwise at the top of the page.
 */
export async function reportWhenExportEnds() {
  if (isPolling || !loadForTab("exporting")) return;
  isPolling = true;
  try {
    const state = await waitForExport();
    saveForTab("exporting", false);
    if (dialog.open && statusArea.isConnected) drawStatus(state);
    else showNotice(state.lines.join(" "), state.has_failed);
  } catch {
    // The next ping that the server answers calls this again.
    fill(statusArea, element("p.problem", {}, SERVER_GONE));
  } finally {
    isPolling = false;
  }
}

/** Poll the server until no export is running, and return the last export's result. */
async function waitForExport() {
  let state = await get("exported");
  // The dialog may still say that the server has gone.
  if (state.is_running) drawStatus(state);
  while (state.is_running) {
    await new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL_MS));
    state = await get("exported");
  }
  // A server that has no report was restarted since the export began.
  if (state.lines.length === 0) return { ...state, lines: [SERVER_STOPPED], has_failed: true };
  return state;
}

/**
 * Show in the dialog that an export is running, or else the last export's report and its time.
 * @param {ExportState} state
 */
function drawStatus({ is_running: isRunning, lines, has_failed: hasFailed, ended_at: endedAt }) {
  if (isRunning) {
    fill(statusArea, element("p.dim", {}, "Exporting. Everyone can go on reviewing meanwhile."));
    return;
  }
  const paragraphs = lines.map((line) => element(hasFailed ? "p.problem" : "p", {}, line));
  const time = endedAt && new Date(endedAt).toLocaleString([], TIME_FORMAT);
  fill(
    statusArea,
    time && element("p.dim", {}, `The last export from this page ended ${time}.`),
    paragraphs,
  );
}
