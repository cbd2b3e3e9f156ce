// Tells commands from slips by their timing, and says on the page what it has ignored.
// Two rules hold wherever the focus is. Keys that come at typing speed are not commands, and an
// answer does not count before what it answers can have been read. Neither rule delays a key, so
// the first letter of a word may still count.
// Times are those of the events, since a busy browser handles keys later than they were pressed.

import { $ } from "./page.js";

// A letter within this time of another belongs to a word. At 40 words a minute, letters are 300 ms
// apart, and no one judges two classes so fast.
const WORD_GAP_MS = 500;
// Typing has ended after a pause of this length, which is longer than that between two words.
const TYPING_PAUSE_MS = 1000;
// An answer that came too early puts off the next by at most this long. It is longer than the gap
// between the presses of someone who hammers a key.
const MAX_RETRY_WAIT_MS = 1000;
// This bounds how much of the ignored text the page repeats.
const MAX_QUOTED_CHARACTERS = 30;

const LETTER = /^\p{L}$/u;
// This matches the keys that are part of typing. A "/" is not, since it leads to the search box.
const TYPED_KEY = /^([^/]|Enter|Backspace)$/;
const MODIFIER_KEYS = ["Shift", "CapsLock", "AltGraph", "Dead"];
// A reviewer presses these pairs of keys quickly on purpose.
const QUICK_PAIRS = [
  /^(.)\1$/, // the same key again
  /^[jk][abcjkmor ]$/, // a move, and then something to do with the highlighted candidate
  /^[cm][jk ]$/, // the sections or the ticks, and then a move or a tick
];

let lastInputTime = 0;
let previousKey = { key: "", time: 0, wasCommand: false };
// `firstCommand` is the letter that began the word, if that was carried out.
let typing = { endsAt: 0, text: "", firstCommand: "" };
let reading = { endsAt: 0, retryWaitMs: 0 };

/** Remember when a key or a click came, for `inputTime`. */
export function recordInput(event) {
  lastInputTime = event.timeStamp;
}

/** Return when the key or the click that is being handled came. */
export const inputTime = () => lastInputTime;

/** Say above the footer what was ignored. With "", remove what it says. */
export function showIgnored(text) {
  $("#ignored").textContent = text;
}

// Typing

/** Remember a key that went into a text box. If the focus slips, the rest of its word is typing. */
export function recordTextKey(key) {
  previousKey = { key, time: lastInputTime, wasCommand: false };
}

/**
 * Tell whether a key outside any text box is typing, and if so, say that it is ignored.
 * `isCommand` says whether the key would do anything here.
 */
export function ignoreIfTyping(key, isCommand) {
  if (MODIFIER_KEYS.includes(key)) return false;
  const time = lastInputTime;
  if (key === "Escape") typing.endsAt = 0;
  let isTyping = time < typing.endsAt && TYPED_KEY.test(key);
  if (!isTyping) {
    const isInWord = continuesWord(key, time);
    const isStray = !isCommand && /^[^ /]$/.test(key);
    isTyping = isInWord || isStray;
    const firstCommand = isInWord && previousKey.wasCommand ? previousKey.key : "";
    if (isTyping) typing = { endsAt: 0, text: "", firstCommand };
  }
  previousKey = { key, time, wasCommand: isCommand && !isTyping };
  if (!isTyping) return false;

  // A reviewer who goes on pressing Enter after a stray key must not stay locked out.
  if (key !== "Enter") typing.endsAt = time + TYPING_PAUSE_MS;
  if (key.length === 1) typing.text += key;
  showIgnored(describeTyping(typing));
  return true;
}

/** Tell whether this letter or space follows a letter as it would in a word. */
function continuesWord(key, time) {
  if (!LETTER.test(previousKey.key) || time - previousKey.time >= WORD_GAP_MS) return false;
  if (!LETTER.test(key) && key !== " ") return false;
  return !QUICK_PAIRS.some((pair) => pair.test(previousKey.key + key));
}

function describeTyping({ text, firstCommand }) {
  const isCut = text.length > MAX_QUOTED_CHARACTERS;
  const quoted = isCut ? `${text.slice(0, MAX_QUOTED_CHARACTERS)}…` : text;
  const message = `Ignored “${quoted}” as typing.`;
  if (!firstCommand) return message;
  return `${message} The “${firstCommand}” before it was taken as a command.`;
}

// Reading

/** Take no answer for this long, since something new is on screen. */
export function allowReadingTime(milliseconds) {
  const retryWaitMs = Math.min(milliseconds, MAX_RETRY_WAIT_MS);
  const endsAt = Math.max(reading.endsAt, performance.now() + milliseconds);
  reading = { endsAt, retryWaitMs };
}

/** End the wait, since the reviewer has left what they were to read. */
export function endReadingTime() {
  reading.endsAt = 0;
}

/** Tell whether input at this time came before what is on screen can have been read. */
export const isTooEarly = (time) => time < reading.endsAt;

/**
 * Tell whether an answer at this time is too early, and if so, say that it is ignored.
 * `subject` names what it would answer. A run of such answers is ignored until there is a pause.
 */
export function ignoreIfTooEarly(time, subject) {
  if (!isTooEarly(time)) return false;
  reading.endsAt = Math.max(reading.endsAt, time + reading.retryWaitMs);
  showIgnored(`Ignored an answer that came before ${subject} could be read.`);
  return true;
}
