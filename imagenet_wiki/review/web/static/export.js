// The export's dialog. An export runs on the server, and outlasts the dialog and the page.

/** @import { ExportState } from "./protocol" */

import {
  button,
  dialog,
  fill,
  h,
  input,
  messageOf,
  notify,
  openDialog,
  recall,
  remember,
} from "./page.js";
import { get, post } from "./server.js";

const POLL_MS = 400;
const STOPPED = "The server was stopped during the export. Export again.";

const result = h("div", { role: "status" });
let isFollowing = false;

/** @param {ExportState} state */
function drawResult({ is_running: isRunning, lines, has_failed: hasFailed }) {
  const said = lines.map((text) => h(`p.${hasFailed ? "problem" : ""}`, {}, text));
  fill(
    result,
    isRunning ? h("p.dim", {}, "Exporting. Everyone can go on reviewing meanwhile.") : said,
  );
}

/** Say how this tab's export ended: in the dialog, or else at the top of whatever is on screen. */
export async function followExport() {
  if (isFollowing || !recall("exporting")) return;
  isFollowing = true;
  try {
    let state;
    while ((state = await get("exported")).is_running) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
    if (!state.lines.length) state = { ...state, lines: [STOPPED], has_failed: true };
    remember("exporting", false);
    if (dialog.open && result.isConnected) drawResult(state);
    else notify(state.lines.join(" "), state.has_failed);
  } catch {
    // The banner says that the server has gone, and the next ping that it answers comes back here.
  } finally {
    isFollowing = false;
  }
}

export async function exportDialog() {
  const state = await get("exported");
  const bestGuess = input({ type: "checkbox", checked: state.options.best_guess });
  const broader = input({ type: "checkbox", checked: state.options.broader });
  const options = () => ({ best_guess: bestGuess.checked, broader: broader.checked });
  const start = async () => {
    try {
      drawResult(await post("export", options()));
      remember("exporting", true);
      followExport();
    } catch (error) {
      fill(result, h("p.problem", {}, messageOf(error)));
    }
  };
  const sheet = h(
    "a",
    { href: "/download/sheet.csv", download: "sheet.csv" },
    "a sheet of all classes",
  );
  const list = h("a", { download: "list.csv" }, "a list of titles");
  const link = () =>
    list.setAttribute(
      "href",
      `/download/list.csv?best_guess=${bestGuess.checked}&broader=${broader.checked}`,
    );
  bestGuess.onchange = broader.onchange = link;
  link();
  drawResult(state);
  if (state.is_running) remember("exporting", true);
  openDialog("Export", [
    h(
      "p",
      {},
      "The dataset is written to ",
      h("code", {}, state.out),
      ", on the server's machine.",
    ),
    h("label", {}, bestGuess, "Give each pending class its top candidate, if that has 10% or more"),
    h("label", {}, broader, "Give a class without an article a broader one"),
    h("div.line", {}, button("Export the dataset", "", start, "primary")),
    result,
    h(
      "p.dim",
      {},
      "Or download ",
      sheet,
      ", or ",
      list,
      " with these options, which does not mark guesses, sections or broader articles.",
    ),
  ]);
}
