// The search page. A term of the glossary leads to the section that teaches it, and then come the
// pages that have all the query's words, each once. site/search.py writes the index.

import { element } from "./dom.js";

const { pages, terms } = window.logitbookIndex;
const SMALL = new Set("a an and are do does for how i in is it not of on or the to what when why with".split(" "));
// Where the book prefers another word to the one that a reader may bring.
const OURS = { derivative: "slope", sample: "row", observation: "row", example: "row", cost: "loss", big: "large" };
const [EXCERPT, CLOSE] = [220, 24]; // characters

const escaped = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
const atWordStart = (words, flags = "") => new RegExp(`(?<![\\p{L}\\p{N}])(?:${words.map(escaped).join("|")})`, `iu${flags}`);
const wordsOf = (text) => text.toLowerCase().match(/[\p{Script=Latin}\p{Script=Greek}\p{N}_]+/gu) ?? [];
/** Without the endings that a plural or a spelling changes. */
const stem = (word) => word.replace(/(?<=\w{3})(i[sz](ation|ed?|ing)|e?s)$/, "");
const stems = (text) => wordsOf(text).map(stem);

/** The terms that the query holds, the longest first, or else those that hold the query. */
function termsIn(query) {
  const spaced = (text) => ` ${stems(text).join(" ")} `;
  const length = ({ names, chinese }) =>
    Math.max(
      0,
      ...names.filter((name) => spaced(query).includes(spaced(name))).map((name) => name.length),
      ...chinese.filter((name) => query.includes(name.toLowerCase())).map((name) => 4 * name.length),
    );
  const held = terms.filter(length).sort((a, b) => length(b) - length(a));
  const holds = ({ names, chinese }) =>
    chinese.some((name) => name.includes(query)) || (stems(query).length && names.some((name) => spaced(name).includes(spaced(query))));
  return held.length ? held : terms.filter(holds);
}

let counts;

/** The query, with each word that the book all but lacks changed to a common one that is a slip away. */
function respelt(query) {
  counts ??= wordsOf(JSON.stringify([pages, terms])).reduce((all, word) => all.set(word, (all.get(word) ?? 0) + 1), new Map());
  const count = (word) => counts.get(word) ?? 0;
  return query.toLowerCase().replace(/[a-z]{5,30}/g, (word) => {
    const near = [...word, ""].flatMap((letter, k) => {
      const [start, rest] = [word.slice(0, k), word.slice(k + 1)];
      const others = [..."abcdefghijklmnopqrstuvwxyz"].flatMap((other) => [start + other + rest, start + other + letter + rest]);
      return [start + rest, start + rest.slice(0, 1) + letter + rest.slice(1), ...others];
    });
    const best = near.reduce((a, b) => (count(b) > count(a) ? b : a));
    return count(word) < 3 && count(best) > 20 * count(word) && !best.startsWith(word) ? best : word;
  });
}

/** The places in the text at which all of several words stand close together. */
function together(text, [first, ...others]) {
  const isClose = (at) => others.every((word) => text.slice(Math.max(0, at - CLOSE), at + CLOSE).search(word) >= 0);
  return others.length ? [...text.matchAll(first)].map(({ index }) => index).filter(isClose) : [];
}

function search(query) {
  const all = stems(query);
  const words = all.some((word) => !SMALL.has(word)) ? all.filter((word) => !SMALL.has(word)) : all;
  const [patterns, [term]] = [words.map((word) => atWordStart([word, ...(Object.hasOwn(OURS, word) ? [OURS[word]] : [])], "g")), termsIn(query)];
  const asksMore = words.some((word) => !stems(term?.names.join(" ") ?? "").includes(word));
  const results = Object.entries(pages).flatMap(([name, { title, sections }]) => {
    const rated = sections.map(([anchor, heading, text]) => {
      const counts = patterns.map((word) => [heading, title, text].map((part) => part.match(word)?.length ?? 0));
      const hasAll = counts.length && counts.every((each) => each.some(Boolean));
      const found = counts.reduce((sum, [a, b, c]) => sum + 4 * Math.sign(a) + 3 * Math.sign(b) + Math.log1p(c), 0);
      // A query that asks more than the term must find its other words there too.
      const isTaught = term?.page === name && (hasAll || !asksMore);
      const taught = isTaught ? (asksMore ? 4 : 100) * (1 + (term.anchor === `#${anchor}`)) + atWordStart(term.names).test(text) : 0;
      const close = hasAll ? together(text, patterns) : [];
      const phrase = 3 * text.toLowerCase().includes(query) + (close.length && 7 + Math.log(close.length));
      const weight = /^(Exercises|Summary)$/.test(heading) ? 0.7 : 1; // they only use what is taught above
      return { anchor, heading, text, at: close[0], score: weight * (taught + (hasAll ? found + phrase : 0)) };
    });
    const [best] = rated.sort((a, b) => b.score - a.score);
    // The appendices mention everything, and teach little of it.
    return best?.score ? [{ ...best, name, title, score: best.score / (/^chapters\/[a-eg-z]-/.test(name) ? 3 : 1) }] : [];
  });
  return { term, results: results.sort((a, b) => b.score - a.score), marked: [...words, ...words.flatMap((word) => (Object.hasOwn(OURS, word) ? OURS[word] : [])), ...(term?.names ?? [])] };
}

function excerpt(text, words, at = text.search(atWordStart(words))) {
  const from = text.lastIndexOf(" ", Math.max(0, at - 60)) + 1;
  const part = text.slice(from, from + EXCERPT);
  const whole = from + EXCERPT < text.length ? `${part.slice(0, part.lastIndexOf(" "))} …` : part;
  const pieces = whole.split(new RegExp(`(${atWordStart(words).source}\\p{L}*)`, "iu"));
  return [from ? "… " : "", ...pieces.map((piece, k) => (k % 2 ? element("mark", {}, piece) : piece))];
}

const [box, status, list] = ["input", "[role=status]", "ul"].map((part) => document.querySelector(`.lb-search ${part}`));

function show() {
  const typed = box.value.normalize("NFKC").trim().slice(0, 200);
  const query = respelt(typed);
  const { term, results, marked } = query ? search(query) : { results: [] };
  const count = `${results.length || "No"} ${results.length === 1 ? "page" : "pages"} found${query === typed.toLowerCase() ? "" : ` for “${query}”`}.`;
  const meaning = term ? [element("b", {}, term.names[0]), ` (${term.chinese[0]}). ${term.meaning} `] : [];
  status.replaceChildren(...meaning, query && element("small", {}, count));
  list.replaceChildren(
    ...results.map(({ name, title, anchor, heading, text, at }) =>
      element(
        "li",
        {},
        element("a", { href: `${name}.html#${anchor}` }, title, heading === title ? "" : element("small", {}, heading)),
        element("p", {}, ...excerpt(text, marked, at)),
      ),
    ),
  );
}

box.value = new URLSearchParams(location.search).get("q") ?? "";
box.oninput = show;
show();
if (!box.value) box.focus();
