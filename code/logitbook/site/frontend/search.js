// The search page. A term of the glossary leads to the section that teaches it, and then come the
// pages that have most of the query, each once. site/search.py writes the index.

import { element } from "./dom.js";

const { pages, terms } = window.logitbookIndex;
const SMALL = new Set("a an and are can do does for how i in is it my need not of on or should the to use versus vs what when why with".split(" "));
// Where the book prefers another word to the one that a reader may bring.
const OURS = Object.entries({ cite: "citing", citation: "citing", derivative: "slope", sample: "row", observation: "row", example: "row", cost: "loss", big: "large", interpret: "mean", multicollinearity: "collinear" });
const [EXCERPT, CLOSE] = [220, 24]; // characters

const escaped = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
const atWordStart = (words, flags = "") => new RegExp(`(?<![\\p{L}\\p{N}])(?:${words.map(escaped).join("|")})`, `iu${flags}`);
const wordsOf = (text) => text.toLowerCase().match(/[\p{Script=Latin}\p{Script=Greek}\p{N}_]+/gu) ?? [];
/** Without the endings that a plural, a tense or a spelling changes. */
const stem = (word) => word.replace(/(?<=\w{3})(i[sz](ation|ed?|ing)|e?s)$/, "").replace(/(?<=\w{5})(ed?|ing)$/, "");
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

/** The places in the text at which all of several words stand close together, in one sentence. */
function together(text, [first, ...others]) {
  const around = (at) => text.slice(Math.max(0, at - CLOSE), at).split(". ").at(-1) + text.slice(at, at + CLOSE).split(". ")[0];
  const isClose = (at) => others.every((word) => around(at).search(word) >= 0);
  return others.length ? [...text.matchAll(first)].map(({ index }) => index).filter(isClose) : [];
}

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const SECTIONS = Object.entries(pages).flatMap(([name, { title, sections }]) =>
  sections.map(([anchor, heading, text]) => ({ name, title, anchor, heading, text })),
);

/** Each section, with its `share` of the query's words, in which a rare one counts most, and a `score`. */
function matched(patterns, query) {
  const counts = SECTIONS.map(({ heading, title, text }) => patterns.map((word) => [heading, title, text].map((part) => part.match(word)?.length ?? 0)));
  const rarity = patterns.map((_, k) => Math.log(SECTIONS.length / (5 + counts.filter((each) => each[k].some(Boolean)).length)));
  return SECTIONS.map((section, i) => {
    const share = sum(counts[i].map((each, k) => each.some(Boolean) * rarity[k])) / sum(rarity) || 0;
    const found = sum(counts[i].map(([heading, title, text]) => 4 * Math.sign(heading) + 3 * Math.sign(title) + Math.log1p(text)));
    const close = share === 1 ? together(section.text, patterns) : [];
    // A heading with every word counts as a mention, and more if it asks in the same small words.
    const isHeaded = patterns.length > 1 && counts[i].every(([heading]) => heading);
    const echoes = isHeaded && wordsOf(section.heading).filter((word) => SMALL.has(word) && wordsOf(query).includes(word)).length;
    const mentions = close.length + isHeaded;
    const phrase = 3 * section.text.toLowerCase().includes(query) + (mentions && 7 + Math.log(mentions));
    return { ...section, share, at: close[0], score: share < 0.4 ? 0 : share ** 2 * (found + phrase + 5 * echoes) };
  });
}

function search(query) {
  const typed = wordsOf(query.replace(/\w+n['’]t\b/g, "not").replace(/\bmy model(?= \w)/, ""));
  const words = (typed.every((word) => SMALL.has(word)) ? typed : typed.filter((word) => !SMALL.has(word))).map(stem);
  const spellings = words.map((word) => [word, ...OURS.filter(([theirs]) => stem(theirs) === word).map(([, ours]) => ours)]);
  const [term] = termsIn(query);
  const asksMore = words.some((word) => !stems(term?.names.join(" ") ?? "").includes(word));
  const rated = matched(spellings.map((each) => atWordStart(each, "g")), query).map((section) => {
    const { name, anchor, heading, text, share, score } = section;
    const isTaught = term?.page === name && (share || !asksMore);
    const taught = isTaught ? (asksMore ? 4 : 100 * (1 + (term.anchor === `#${anchor}`))) + atWordStart(term.names).test(text) : 0;
    // Exercises, summaries and the appendices mention everything, and teach little of it.
    const weight = /^chapters\/[a-eg-z]-/.test(name) ? 1 / 3 : /^(Exercises|Summary)$/.test(heading) ? 1 / 2 : 1;
    return { ...section, score: weight * (score + taught) };
  });
  const ranked = rated.filter(({ score }) => score).sort((a, b) => b.score - a.score);
  const seen = new Set();
  const results = ranked.filter(({ name }) => !seen.has(name) && seen.add(name));
  return { term, results, marked: [...spellings.flat(), ...(term?.names ?? [])] };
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
  const meaning = term ? [element("b", {}, term.names[0]), ` (in Chinese, ${term.chinese[0]}). ${term.meaning} `] : [];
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
