// Talks to the server. Answers are sent one at a time, each with a receipt, which is a random id.
// If an answer's reply is lost, the next ping asks by its receipt whether the answer was saved.

/** @import { ClickReply, ExportState, Grid, MessageReply, PingReply, ProseView } from "./protocol" */
/** @import { Screen, ServerInfo, TableView, UndoReply } from "./protocol" */

/**
 * The type of the reply of each endpoint under /api/.
 * @typedef {object} Replies
 * @property {ServerInfo} about
 * @property {ServerInfo} name
 * @property {ProseView} guidelines
 * @property {TableView} table
 * @property {ExportState} exported
 * @property {ExportState} export
 * @property {Screen} show
 * @property {Screen} act
 * @property {MessageReply} note
 * @property {UndoReply} undo
 * @property {Grid} grid
 * @property {ClickReply} click
 * @property {MessageReply} confirm
 * @property {PingReply} ping
 */

import { $, loadForTab, saveForTab, showProgress } from "./page.js";

// This bounds how long a lost connection, or another person's decision, goes unnoticed.
const PING_INTERVAL_MS = 2500;
// A server that takes longer than this to answer a ping counts as gone.
const PING_TIMEOUT_MS = 8000;
// This gives the 12 hexadecimal digits that the server requires of a receipt.
const RANDOM_ID_BYTES = 6;
const HTTP_UNAUTHORIZED = 401;

const SERVER_GONE =
  "The server has gone, or does not answer. Every decision that this page confirmed is saved. " +
  "If it was stopped, start imagenet-wiki review --web again.";
const SERVER_RESTARTED =
  "The server was restarted, and has a new token. Open the address that it printed. " +
  "Every decision that this page confirmed is saved.";

/** A request got no usable reply, so it is unknown whether the server carried it out. */
class NoReplyError extends Error {}

const tabId = loadForTab("tab") ?? randomId();
saveForTab("tab", tabId);

// Aborting this ends every open request, which is done when a ping times out.
let openRequests = new AbortController();

/**
 * The receipt of an answer whose reply never came.
 * @type {string | null}
 */
let unsettledReceipt = loadForTab("receipt");

function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(RANDOM_ID_BYTES));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Show the red banner with this text. With "", hide it, and fire "server-back" if it was shown. */
function setConnectionBanner(text) {
  const banner = $("#gone");
  const wasShown = !banner.hidden;
  banner.hidden = !text;
  // Setting the same text again would make a screen reader repeat it.
  if (banner.textContent !== text) banner.textContent = text;
  document.body.classList.toggle("is-gone", Boolean(text));
  if (wasShown && !text) dispatchEvent(new Event("server-back"));
}

/**
 * Call /api/ENDPOINT with the parameters in `query`, and return its parsed reply.
 * Throw NoReplyError if no JSON comes back, or an Error with the server's message if it refuses.
 */
async function request(endpoint, query, fetchOptions = {}) {
  const address = `/api/${endpoint}?${new URLSearchParams({ ...query, tab: tabId })}`;
  let response;
  let text;
  try {
    response = await fetch(address, { signal: openRequests.signal, ...fetchOptions });
    text = await response.text();
  } catch {
    setConnectionBanner(SERVER_GONE);
    throw new NoReplyError("The server did not answer.");
  }
  setConnectionBanner(response.status === HTTP_UNAUTHORIZED ? SERVER_RESTARTED : "");
  if (!response.headers.get("content-type")?.includes("json")) {
    throw new NoReplyError("The server failed. Its terminal says why.");
  }
  const reply = JSON.parse(text);
  if (!response.ok) throw new Error(reply.error);
  if (reply.progress) showProgress(reply.progress);
  return reply;
}

/**
 * Send a GET to /api/ENDPOINT with these parameters, and return the reply.
 * @type {<Name extends keyof Replies>(endpoint: Name, query?: object) => Promise<Replies[Name]>}
 */
export function get(endpoint, query = {}) {
  return request(endpoint, query);
}

/**
 * Send a POST to /api/ENDPOINT with this body as JSON, and return the reply.
 * @type {<Name extends keyof Replies>(endpoint: Name, body?: object) => Promise<Replies[Name]>}
 */
export function post(endpoint, body = {}) {
  const headers = { "Content-Type": "application/json" };
  return request(endpoint, {}, { method: "POST", headers, body: JSON.stringify(body) });
}

/**
 * Post a request that may write to the decision log, with a new receipt. If its reply is lost, no
 * other answer is sent until a ping has found out whether it was saved.
 * @type {<Name extends keyof Replies>(endpoint: Name, body?: object) => Promise<Replies[Name]>}
 */
export async function postAnswer(endpoint, body = {}) {
  if (unsettledReceipt) throw new Error("The server is not back yet, so that is not confirmed.");
  const receipt = randomId();
  // The page may be reloaded before the reply comes.
  saveForTab("receipt", receipt);
  try {
    return await post(endpoint, { ...body, receipt });
  } catch (error) {
    if (!(error instanceof NoReplyError)) throw error;
    unsettledReceipt = receipt;
    throw new Error(`${error.message} That is not confirmed yet, and may or may not be saved.`);
  } finally {
    saveForTab("receipt", unsettledReceipt);
  }
}

/** Tell whether the reply to an answer was lost, so that a ping must ask about that answer. */
export const hasUnsettledAnswer = () => Boolean(unsettledReceipt);

/**
 * Tell the server that this tab still shows these classes, and ask about any unsettled answer.
 * In the result, `saved` says what that answer wrote. It is "" if the answer was not saved, and
 * null if no answer was in doubt.
 */
export async function ping(classIds) {
  const receipt = unsettledReceipt;
  const timeout = setTimeout(() => {
    openRequests.abort();
    openRequests = new AbortController();
  }, PING_TIMEOUT_MS);
  try {
    const reply = await post("ping", { on_screen: classIds, unsettled: receipt });
    if (!receipt) return { ...reply, saved: null };
    unsettledReceipt = null;
    saveForTab("receipt", null);
    return reply;
  } finally {
    clearTimeout(timeout);
  }
}

/**
 * Call the async function `checkServer` at regular intervals, whether or not it fails.
 * When the page closes, tell the server to release this tab's classes.
 */
export function startPinging(checkServer) {
  function scheduleNext() {
    setTimeout(() => checkServer().then(scheduleNext, scheduleNext), PING_INTERVAL_MS);
  }
  scheduleNext();
  addEventListener("pagehide", () => navigator.sendBeacon(`/api/leave?tab=${tabId}`));
}

// The queue of actions, which keeps fast keys in order

let lastAction = Promise.resolve();
let unfinishedActions = 0;
// An action is skipped if this number has changed since the action was queued.
let queueGeneration = 0;

export const isBusy = () => unfinishedActions > 0;

/** Skip the queued actions that have not begun, since they were meant for another screen. */
export function dropQueuedActions() {
  queueGeneration += 1;
}

/**
 * Run an async action after all those that were queued before it, and return its promise.
 * If an action fails, those that are queued behind it are skipped.
 */
export function enqueue(action) {
  const generation = queueGeneration;
  countUnfinished(+1);
  const result = lastAction.then(() => (generation === queueGeneration ? action() : undefined));
  lastAction = result.catch(dropQueuedActions).then(() => countUnfinished(-1));
  return result;
}

/** Add `change` to the count of unfinished actions, and mark the page busy while any are left. */
function countUnfinished(change) {
  unfinishedActions += change;
  $("main").ariaBusy = String(isBusy());
}
