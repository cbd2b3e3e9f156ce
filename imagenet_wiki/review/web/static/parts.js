// What the views draw alike: marked text, answers, and pictures.

/** @import { CandidateView, Part, ProseView } from "./protocol" */

import { about, h } from "./page.js";

export const marked = (pieces) =>
  pieces.map(([text, kind]) => (kind ? h(`mark.${kind}`, {}, text) : text));

export const answerText = (articles) => articles.join(" + ") || "no article";
export const statusTag = (status) => h(`span.tag.${status}`, {}, status);

/** @param {CandidateView} candidate */
export const wikiLink = ({ url }) =>
  url && h("a", { href: url, target: "_blank", rel: "noreferrer" }, "Open on the wiki");

/** @param {Part} part */
export const articleName = ({ title, relation, section }) => [
  h("span.title", {}, title, section && h("span.section", {}, ` § ${section}`)),
  relation === "broader" && h("span.tag.broader", {}, "broader"),
];

/** `beside` gives what stands next to a heading.
 * @type {(text: ProseView, beside?: (heading: string) => unknown) => unknown[]} */
export const prose = ({ passages }, beside = () => null) =>
  passages.map(({ heading, level, paragraphs }) => [
    heading && h("div.heading", {}, h(level > 2 ? "h4" : "h3", {}, heading), beside(heading)),
    paragraphs.map(paragraph),
  ]);

function paragraph(pieces) {
  const isList = pieces.length === 1 && pieces[0][0].startsWith("- "); // as in the guidelines
  if (!isList) return h("p", {}, marked(pieces));
  return h(
    "ul",
    {},
    pieces[0][0]
      .split(/^- /m)
      .slice(1)
      .map((item) => h("li", {}, item)),
  );
}

const leadPictures = new Map(); // by title, a promise of its address
/** @type {{titles: string[], found: Promise<(title: string) => string | undefined>} | null} */
let waiting = null;

/** It stays hidden unless the wiki has one. Those that are drawn together cost one request. */
export function leadPicture(title) {
  if (!about.wiki_api) return null;
  if (!leadPictures.has(title)) {
    if (!waiting || waiting.titles.length === 50) {
      const titles = [];
      waiting = {
        titles,
        found: Promise.resolve().then(() => ((waiting = null), askWiki(titles))),
      };
    }
    waiting.titles.push(title);
    leadPictures.set(
      title,
      waiting.found.then((found) => found(title)),
    );
  }
  const image = h("img.lead", { alt: `The lead picture of ${title}`, hidden: true });
  image.onload = () => (image.hidden = false);
  leadPictures.get(title).then((address) => address && image.setAttribute("src", address));
  return image;
}

async function askWiki(titles) {
  const query = new URLSearchParams({
    action: "query",
    format: "json",
    formatversion: "2",
    origin: "*",
    redirects: "1",
    prop: "pageimages",
    piprop: "thumbnail",
    pithumbsize: "250",
    pilicense: "any",
    pilimit: "50",
    titles: titles.join("|"),
  });
  try {
    const response = await fetch(`${about.wiki_api}?${query}`, { credentials: "omit" });
    const { pages, normalized = [], redirects = [] } = (await response.json()).query;
    return (title) => {
      for (const { from, to } of [...normalized, ...redirects]) if (from === title) title = to;
      return pages?.find((page) => page.title === title)?.thumbnail?.source;
    };
  } catch {
    return () => undefined; // The review does not depend on the wiki.
  }
}
