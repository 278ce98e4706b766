// The data, and the small parts that every view is made of. The files of this folder are one script.

const data = JSON.parse(document.getElementById("data").textContent);

const WORDS = {
  AC: "accepted", WA: "wrong answer", PE: "presentation error", TLE: "time limit exceeded",
  MLE: "memory limit exceeded", OLE: "output limit exceeded", RE: "run-time error",
  CE: "does not compile", JE: "judge error", SKIP: "skipped",
};
const OBSTACLES = {
  missing: "nothing handed in", empty: "the file is empty",
  ambiguous: "several files could be the program", unusable: "not a program",
};
const NAMES_AT_FIRST = 30;

// A child that is a string becomes a text node, never markup.
function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (name === "style") element.style.cssText = value;
    else if (value != null) element.setAttribute(name, value);
  }
  for (const child of children.flat(3)) if (child) element.append(child);
  return element;
}

const round = (number, places) => String(Number(number.toFixed(places)));
const points = (score) => (score == null ? "?" : round(score, 2));
const outOf = (score, max) => points(score) + (max == null ? "" : ` of ${points(max)}`);
const time = (ms) => (ms < 999.5 ? `${round(ms, ms < 10 ? 1 : 0)} ms` : `${round(ms / 1000, 2)} s`);
const size = (kib) => (kib < 1024 ? `${kib} KiB` : `${round(kib / 1024, 1)} MiB`);
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const sign = (verdict) => ({ AC: "·", SKIP: "–" })[verdict] ?? verdict[0];
const share = (part) => `--share:${part > 0 ? Math.min(100, Math.max(3, 100 * part)) : 0}%`;
const faint = (...children) => make("span", { class: "faint" }, children);
const tag = (text) => make("span", { class: "tag" }, text);
const badge = (verdict, text) => make("span", { class: `badge ${verdict}` }, text ?? verdict);
const fraction = (score, max) => make("span", { class: "score" }, make("b", {}, points(score)), max != null && faint(` / ${points(max)}`));
const reason = (cell) => cell.words.replace(`${cell.label}: `, "");
const isFailure = (verdict) => verdict !== "AC" && verdict !== "SKIP";

// Letters that have no decomposition, as a keyboard without them would type them.
const PLAIN = { ø: "o", ł: "l", đ: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe" };
const folded = (text) => text.normalize("NFKD").replace(/[\p{M}'’]/gu, "").toLowerCase().replace(/[øłđıßæœ]/g, (letter) => PLAIN[letter]);

// Returns a test for folded text that has each word of the query, in any order.
function matcher(query = "") {
  const words = folded(query).split(/[\s,;_-]+/).filter(Boolean);
  return (text) => words.every((word) => text.includes(word));
}

function testsOf(cell) {
  cell.runs ??= cell.tests.map(([name, verdict, ms, kib, summary, report, failure]) => ({
    name: data.texts[name], verdict, ms, kib, summary: data.texts[summary], report: data.texts[report], failure,
  }));
  return cell.runs;
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

function meter(used, limit, format) {
  const part = used / limit;
  const level = part >= 1 ? "over" : part >= 0.75 ? "near" : "";
  return make("span", { class: `meter ${level}`, title: `${format(used)} of ${format(limit)}` },
    make("span", {}, format(used)), make("i", { style: share(part) }));
}

// Draws the first items, and more of them on request.
function gradually(holder, items, draw, step) {
  let shown = 0;
  const more = make("button", { class: "plain more" });
  const extend = () => {
    const added = items.slice(shown, shown + step).map(draw);
    shown += added.length;
    more.before(...added);
    more.textContent = `Show more (${items.length - shown} left)`;
    more.hidden = shown === items.length;
    step *= 2;
    return added[0];
  };
  more.addEventListener("click", () => {
    const first = extend();
    (first.querySelector("a") ?? first).focus();
  });
  holder.append(more);
  extend();
  return holder;
}

const nameList = (items, draw) => gradually(make("div", { class: "names" }), items, draw, NAMES_AT_FIRST);

// `others` has the labels that this page shows beside the verdicts, each with its colour and meaning.
function verdictKey(others = []) {
  const entries = [...Object.entries(WORDS).map(([verdict, words]) => [verdict, verdict, words]), ...others];
  // On a phone it stands above the long list, and so starts closed.
  return make("details", { class: "key", open: matchMedia("(max-width: 46rem)").matches ? null : "" },
    make("summary", {}, "Key to the verdicts"),
    make("div", {}, entries.map(([label, verdict, words]) => make("span", {}, badge(verdict, label), " ", words))));
}
