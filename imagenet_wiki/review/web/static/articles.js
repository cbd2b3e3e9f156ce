// Draws what several views show of an article: its name, its text, its link and its main picture.

/** @import { ArticlePart, CandidateView, ProseView, SectionView } from "./protocol" */

import { element, fill, serverInfo } from "./page.js";

// MediaWiki's API takes at most this many titles in one request.
const MAX_TITLES_PER_REQUEST = 50;
const THUMBNAIL_PIXELS = 250;
// In wikitext, "==Heading==" is a top-level section, and has level 2.
const TOP_SECTION_LEVEL = 2;

/** Write an answer's articles as "Hoist + Crane (machine)", or "no article" if it has none. */
export const joinLabels = (labels) => labels.join(" + ") || "no article";

export const statusTag = (status) => element(`span.tag.${status}`, {}, status);

/**
 * Turn [text, match] pairs into nodes. A piece whose match is "name" or "gloss" is highlighted,
 * since it repeats the class's name or definition.
 */
export function highlightedText(pieces) {
  return pieces.map(([text, match]) => (match ? element(`mark.${match}`, {}, text) : text));
}

/**
 * Return a link to the candidate's article on the wiki, or null if the wiki is not on the web.
 * @param {CandidateView} candidate
 */
export function wikiLink({ url }) {
  if (!url) return null;
  return element("a", { href: url, target: "_blank", rel: "noreferrer" }, "Open on the wiki");
}

/**
 * Draw an article's title, with its section's heading or a "broader" tag where that applies.
 * @param {ArticlePart} part
 */
export function articleName({ title, relation, section }) {
  return [
    element("span.title", {}, title, section && element("span.section", {}, ` § ${section}`)),
    relation === "broader" && element("span.tag.broader", {}, "broader"),
  ];
}

/**
 * Draw the headings and paragraphs of an article, or of the guidelines.
 * @param {ProseView} prose
 * @param {(section: SectionView) => unknown} besideHeading Returns what to put next to a heading.
 */
export function drawProse({ passages }, besideHeading = () => null) {
  return passages.map((section) => {
    const { heading, level, name, paragraphs } = section;
    const headingLine = element("div.heading", { "data-name": name });
    const tag = level > TOP_SECTION_LEVEL ? "h4" : "h3";
    return [
      heading && fill(headingLine, element(tag, {}, heading), besideHeading(section)),
      paragraphs.map(drawParagraph),
    ];
  });
}

/** Draw [text, match] pairs as a paragraph, or as a list if its lines start with "- ". */
function drawParagraph(pieces) {
  // Only the guidelines have such lists, and their text comes in one piece.
  const listText = pieces.length === 1 ? pieces[0][0] : "";
  if (!listText.startsWith("- ")) return element("p", {}, highlightedText(pieces));
  const items = listText.split(/^- /m).slice(1);
  const listItems = items.map((item) => element("li", {}, item));
  return element("ul", {}, listItems);
}

// The articles' main pictures, which the page gets from the wiki itself

/** @typedef {Map<string, string | undefined>} PictureAddresses The key is a title. */

/** @type {Map<string, Promise<string | undefined>>} */
const pictureAddressCache = new Map();

/**
 * The titles that the next request to the wiki will ask about, and that request's result.
 * @type {{titles: string[], addresses: Promise<PictureAddresses>} | null}
 */
let openBatch = null;

/**
 * Return an image of the article's main picture, which stays hidden until a picture has loaded.
 * Return null if the wiki cannot be asked.
 */
export function leadPicture(title) {
  if (!serverInfo.wiki_api) return null;
  const image = element("img.lead", { alt: `The lead picture of ${title}`, hidden: true });
  image.onload = () => {
    image.hidden = false;
  };
  pictureAddress(title).then((address) => {
    if (address) image.setAttribute("src", address);
  });
  return image;
}

/** Return a promise of the picture's address. Titles that are drawn together share one request. */
function pictureAddress(title) {
  const cached = pictureAddressCache.get(title);
  if (cached) return cached;
  if (!openBatch || openBatch.titles.length === MAX_TITLES_PER_REQUEST) openBatch = startBatch();
  openBatch.titles.push(title);
  const address = openBatch.addresses.then((addresses) => addresses.get(title));
  pictureAddressCache.set(title, address);
  return address;
}

/** Begin an empty batch of titles. It is sent when the running script has finished drawing. */
function startBatch() {
  const titles = [];
  const addresses = Promise.resolve().then(() => {
    openBatch = null;
    return fetchPictureAddresses(titles);
  });
  return { titles, addresses };
}

/**
 * Ask the wiki for these articles' main pictures. The review does not depend on the wiki, so any
 * failure gives no pictures and no error.
 * @returns {Promise<PictureAddresses>}
 */
async function fetchPictureAddresses(titles) {
  const query = new URLSearchParams({
    action: "query",
    format: "json",
    formatversion: "2",
    origin: "*",
    redirects: "1",
    prop: "pageimages",
    piprop: "thumbnail",
    pithumbsize: String(THUMBNAIL_PIXELS),
    pilicense: "any",
    pilimit: String(MAX_TITLES_PER_REQUEST),
    titles: titles.join("|"),
  });
  try {
    const response = await fetch(`${serverInfo.wiki_api}?${query}`, { credentials: "omit" });
    const reply = await response.json();
    return new Map(titles.map((title) => [title, thumbnailIn(reply.query, title)]));
  } catch {
    return new Map();
  }
}

/**
 * Find a title's picture in the wiki's reply, which may list the page under another title.
 * @param {Record<string, any[]>} result The `query` part of the reply.
 */
function thumbnailIn({ pages = [], normalized = [], redirects = [] }, title) {
  let currentTitle = title;
  for (const { from, to } of [...normalized, ...redirects]) {
    if (from === currentTitle) currentTitle = to;
  }
  return pages.find((page) => page.title === currentTitle)?.thumbnail?.source;
}
