// Talking to the server: one answer at a time, and never in doubt for long whether it was saved.

/** @import { Welcome, ExportState, Grid, Pong, ProseView, Said, Screen, TableView } from "./protocol" */
/**
 * @typedef {{about: Welcome, name: Welcome, guidelines: ProseView, table: TableView, exported: ExportState,
 *   export: ExportState, show: Screen, act: Screen, note: Said, undo: Said, grid: Grid,
 *   confirm: Said, ping: Pong}} Replies
 */

import { $, recall, remember, showProgress } from "./page.js";

const PING_MS = 2500;
const PATIENCE_MS = 8000;
const GONE =
  "The server has gone, or does not answer. Every decision that this page confirmed is saved. " +
  "If it was stopped, start imagenet-wiki review --web again.";
const RESTARTED =
  "The server was restarted, and has a new token. Open the address that it printed. " +
  "Every decision that this page confirmed is saved.";

class NoReply extends Error {}

const randomId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(6)), (byte) =>
    byte.toString(16).padStart(2, "0"),
  ).join("");

const tab = recall("tab") ?? randomId();
remember("tab", tab);

let connection = new AbortController(); // It ends every request when a ping gets no reply.
/** @type {string | null} The receipt of an answer whose reply never came. */
let unsettled = recall("receipt");

function setGone(text) {
  const wasGone = !$("#gone").hidden;
  $("#gone").hidden = !text;
  if ($("#gone").textContent !== text) $("#gone").textContent = text;
  document.body.classList.toggle("is-gone", Boolean(text));
  if (wasGone && !text) dispatchEvent(new Event("server-back"));
}

async function request(name, values, options = {}) {
  const address = `/api/${name}?${new URLSearchParams({ ...values, tab })}`;
  let response, text;
  try {
    response = await fetch(address, { signal: connection.signal, ...options });
    text = await response.text();
  } catch {
    setGone(GONE);
    throw new NoReply("The server did not answer, so that is not confirmed.");
  }
  setGone(response.status === 401 ? RESTARTED : "");
  if (!response.headers.get("content-type")?.includes("json")) {
    throw new NoReply("The server failed, so that is not confirmed. Its terminal says why.");
  }
  const reply = JSON.parse(text);
  if (!response.ok) throw new Error(reply.error);
  if (reply.progress) showProgress(reply.progress);
  return reply;
}

/** @type {<Name extends keyof Replies>(name: Name, values?: object) => Promise<Replies[Name]>} */
export const get = (name, values = {}) => request(name, values);

/** @type {<Name extends keyof Replies>(name: Name, body?: object) => Promise<Replies[Name]>} */
export function post(name, body = {}) {
  const headers = { "Content-Type": "application/json" };
  return request(name, {}, { method: "POST", headers, body: JSON.stringify(body) });
}

/** A request that may write to the log. If its reply is lost, a later ping asks what became of it.
 * @type {<Name extends keyof Replies>(name: Name, body?: object) => Promise<Replies[Name]>} */
export async function answer(name, body = {}) {
  if (unsettled) throw new Error("The server is not back yet, so that is not confirmed.");
  const receipt = randomId();
  remember("receipt", receipt);
  try {
    return await post(name, { ...body, receipt });
  } catch (error) {
    if (error instanceof NoReply) unsettled = receipt;
    throw error;
  } finally {
    remember("receipt", unsettled);
  }
}

let line = Promise.resolve();
let round = 0;
let waiting = 0;

export const isWaiting = () => waiting > 0;

/** What was asked for before now, and has not begun, was meant for another screen. */
export function dropWaiting() {
  round += 1;
}

/** Run `action` after those before it, unless one of them fails. */
export function inTurn(action) {
  const mine = round;
  const count = (by) => ($("main").ariaBusy = String((waiting += by) > 0));
  count(1);
  const done = line.then(() => (mine === round ? action() : undefined));
  line = done.catch(dropWaiting).then(() => void count(-1));
  return done;
}

/** `classes` are on screen. In the reply, `saved` is null unless an answer was in doubt. */
export async function ping(classes) {
  const asked = unsettled;
  const timer = setTimeout(() => {
    connection.abort();
    connection = new AbortController();
  }, PATIENCE_MS);
  try {
    const pong = await post("ping", { on_screen: classes, unsettled: asked });
    if (asked) remember("receipt", (unsettled = null));
    return { ...pong, saved: asked && pong.saved };
  } finally {
    clearTimeout(timer);
  }
}

export function keepInTouch(check) {
  const again = () => setTimeout(() => check().then(again, again), PING_MS);
  again();
  addEventListener("pagehide", () => navigator.sendBeacon(`/api/leave?tab=${tab}`));
}
