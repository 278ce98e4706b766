// The authors, or the solutions, with their results for one problem or for all.

// A browser lays out this many squares of a grid without a pause.
const PAGE_MARKS = 7000;
const BANDS = 10;

const cellsOf = (row, problem) => (problem ? [row.cells[problem.index]] : row.cells);
const scoreOf = (row, problem) => (problem ? row.cells[problem.index]?.mark : row.total);
const maxOf = (row, problem) => (problem ? row.cells[problem.index]?.max : row.max);
const peak = (cell, field) => testsOf(cell).reduce((most, test) => Math.max(most, test[field]), -1);

function authorFilters(problem) {
  const any = (holds) => (row) => cellsOf(row, problem).some((cell) => cell && holds(cell));
  return [
    ["failing", "Failed a test", any((cell) => cell.tests.length && cell.verdict !== "AC")],
    ["uncompiled", "Did not compile", any((cell) => cell.label === "CE")],
    ["missing", "Not handed in", (row) => data.isClass && cellsOf(row, problem).some((cell) => !cell || cell.label === "missing")],
    ["unusable", "No usable file", any((cell) => cell.label in OBSTACLES && cell.label !== "missing")],
    ["unjudged", "Judge error", any((cell) => cell.verdict === "JE")],
    ["prompts", "Only prompts are wrong", any((cell) => cell.hasOnlyPrompts)],
    ["doubt", "Check the file", any((cell) => cell.doubt)],
    ["late", "Late", any((cell) => cell.isLate)],
    ["adjusted", "Adjusted", any((cell) => cell.isAdjusted)],
    ["same", "Same source", any((cell) => cell.same)],
    ["unmatched", "Not on the roster", (row) => row.unmatched],
    ["faults", "Not as meant", any((cell) => cell.faults)],
  ];
}

// Ten equal bands of the best score, and one for that score itself. Each bar is a filter.
function histogram(place, rows, problem) {
  const scores = rows.map((row) => scoreOf(row, problem)).filter((score) => score != null).sort((a, b) => a - b);
  const max = rows.reduce((most, row) => Math.max(most, maxOf(row, problem) ?? scores.at(-1) ?? 0), 0);
  if (!data.isClass || scores.length < 2 || !(max > 0)) return { holds: () => true };
  const bandOf = (score) => Math.max(0, Math.min(BANDS, Math.floor((score / max) * BANDS + 1e-6)));
  const sizes = Array(BANDS + 1).fill(0);
  for (const score of scores) sizes[bandOf(score)] += 1;
  const start = (band) => round((max * band) / BANDS, max < 100 ? 1 : 0);
  const bar = (number, band) => {
    const range = band === BANDS ? `${points(max)} points` : `${start(band)} to under ${start(band + 1)} points`;
    const isChosen = place.band === String(band);
    const title = `${range}: ${count(number, "author")}`;
    return link({ ...place, band: isChosen ? null : band },
      { title, "aria-label": title, "aria-current": isChosen ? "true" : null, "data-stop": `band ${band}` },
      make("b", {}, number > 0 && String(number)), make("i", { style: `--part:${number / Math.max(...sizes)}` }), make("span", {}, start(band)));
  };
  const mean = scores.reduce((sum, score) => sum + score, 0) / scores.length;
  const median = (scores[(scores.length - 1) >> 1] + scores[scores.length >> 1]) / 2;
  return {
    element: make("figure", { class: "histogram" },
      make("figcaption", {}, `Mean ${points(mean)} and median ${points(median)}, out of ${points(max)}`),
      make("div", {}, sizes.map(bar))),
    holds: (row) => place.band == null || (scoreOf(row, problem) != null && String(bandOf(scoreOf(row, problem))) === place.band),
  };
}

// A namesake's name ends with the id, and someone with no name is called by it.
const needsId = (row) => row.id && row.name !== row.id && !row.name.endsWith(`(${row.id})`);

const nameColumn = {
  key: "name", title: data.isClass ? "Author" : "Solution", class: "name", isName: true, ascending: true,
  value: (row) => row.index,
  draw: (row) => [row.name, needsId(row) && make("small", { class: "faint" }, ` ${row.id}`), row.unmatched && [" ", tag(row.unmatched.split(":")[0])]],
};

const tagsOf = (cell) => [cell.isLate && "late", cell.isAdjusted && "adjusted", cell.same && "same source"].filter(Boolean).map(tag);

function resultColumn(place, problem, isAlone) {
  const draw = (row) => {
    const cell = row.cells[problem.index];
    if (!cell) return faint("no result");
    const score = isAlone ? fraction(cell.mark, cell.max) : (cell.tests.length || cell.mark !== 0) && points(cell.mark);
    return link(resultAt(place, row, problem), { class: "result", title: cell.words }, badge(cell.verdict, cell.label), score, tagsOf(cell));
  };
  // Among those with no points, one that ran comes before one that did not.
  const value = ({ cells: { [problem.index]: cell } }) => (cell?.tests.length || cell?.mark ? cell.mark ?? -1 : -2);
  if (isAlone) return { key: "result", title: "Result", class: "total", draw, value };
  return { key: `on ${problem.id}`, title: problem.id, label: problem.id, about: problem.title, draw, value };
}

function scoreboard(place) {
  const total = {
    key: "total", title: "Total", class: "total", value: (row) => row.total ?? -1,
    draw: (row) => make("span", { class: "meter" }, fraction(row.total, row.max), row.max && make("i", { style: share(row.total / row.max) })),
  };
  const rank = { key: "rank", title: "Rank", class: "rank wide", ascending: true, value: (row) => row.rank, draw: (row) => String(row.rank) };
  const results = data.problems.map((problem) => resultColumn(place, problem, false));
  return { title: "Scoreboard", columns: [rank, nameColumn, total, ...results], usual: total, page: Math.min(PAGE_ROWS, Math.ceil(2000 / results.length)) };
}

function grid(place, problem, rows) {
  const cellOf = (row) => row.cells[problem.index];
  const width = rows.reduce((most, row) => Math.max(most, cellOf(row)?.tests.length ?? 0), 0);
  const mark = (row) => (test) => {
    const title = `${test.name}: ${WORDS[test.verdict]}`;
    return link(resultAt(place, row, problem, { run: test.name }), { class: `mark ${test.verdict}`, title, "aria-label": title }, sign(test.verdict));
  };
  const usage = (key, title, field, limit, format) => ({
    key, title, class: "usage wide", value: (row) => (cellOf(row) ? peak(cellOf(row), field) : -1),
    draw: (row) => cellOf(row)?.tests.length && meter(peak(cellOf(row), field), cellOf(row).limits[limit], format),
  });
  const result = resultColumn(place, problem, true);
  const meant = {
    key: "meant", title: "As meant", label: "as meant", value: (row) => cellOf(row).faults?.length ?? 0,
    draw: (row) => (cellOf(row).faults ? badge("WA", "no") : cellOf(row).verdict === "SKIP" ? "not run" : "yes"),
  };
  const tests = {
    title: "Tests", class: "tests",
    draw: (row) => (cellOf(row)?.tests.length
      ? make("div", { class: "marks" }, testsOf(cellOf(row)).map(mark(row)))
      : cellOf(row) && faint(cellOf(row).sites?.[0].note ?? reason(cellOf(row)))),
  };
  return {
    title: problem.id, usual: data.isClass ? result : nameColumn,
    columns: [nameColumn, result, ...(data.isVerified ? [meant] : []),
      usage("time", "Time", "ms", "cpu_ms", time), usage("memory", "Memory", "kib", "memory_kib", size), tests],
    page: Math.max(10, Math.min(PAGE_ROWS, Math.floor(PAGE_MARKS / (width + 20)))),
  };
}

function authorsView(place, problem) {
  const all = data.rows.filter((row) => data.isClass || cellsOf(row, problem).some(Boolean));
  const bars = histogram(place, all, problem);
  const chips = filters(place, all, authorFilters(problem));
  const matches = matcher(place.find);
  const rows = all.filter((row) => matches(row.folded) && chips.holds(row) && bars.holds(row));
  const { element, ordered } = table(place, { ...(problem ? grid(place, problem, all) : scoreboard(place)), rows, total: all.length });
  return { parts: [make("div", { class: "overview" }, bars.element, chips.element), element], order: ordered };
}

function sameSourcesView(place, problem) {
  const matches = matcher(place.find);
  const groups = data.sameSources.filter((group) => (!problem || group.problem === problem) && group.rows.some((row) => matches(row.folded)));
  const card = (group) => make("section", { class: "card", tabindex: -1 },
    make("h3", {}, `${count(group.rows.length, "author")} · ${group.problem.id}`),
    nameList(group.rows, (row) => link(resultAt(place, row, group.problem), {}, row.name)));
  return {
    parts: [
      make("p", { class: "about" }, "These sources differ only in comments, spacing and names. Short programs are often the same by chance, so the smallest groups come first."),
      groups.length ? gradually(make("div", { class: "cards" }), groups, card, 50) : make("p", { role: "status" }, "Nothing matches."),
    ],
    order: groups.flatMap((group) => group.rows),
  };
}

// The dialog for the result that the address names. `order` has the rows of the view under it.
function authorDialog(place, order = []) {
  const row = data.rows.find((one) => one.name === place.author);
  const problem = data.problems.find((one) => one.id === place.on);
  const counted = row?.cells[problem?.index];
  if (!counted) return null;
  const attempts = [counted, ...(counted.others ?? [])].sort((left, right) => left.attempt - right.attempt);
  const cell = attempts.find((one) => String(one.attempt) === place.attempt) ?? counted;
  const attempt = (one) => tab(resultAt(place, row, problem, { attempt: one === counted ? null : one.attempt }), one === cell,
    `Attempt ${one.attempt}: ${one.label} ${points(one.mark)}`, one === counted && " (counts)");
  const notes = [
    row.unmatched && make("p", { class: "remark" }, `This author is ${row.unmatched}.`),
    attempts.length > 1 && make("nav", { class: "chips", "aria-label": "Attempts" }, attempts.map(attempt)),
    cell.same && make("div", { class: "remark" }, "The same source, but for comments, spacing and names:",
      nameList(cell.same.rows.filter((other) => other !== row), (other) => link(resultAt(place, other, problem), {}, other.name))),
  ];
  const listed = order.filter((one) => one.cells[problem.index]);
  const step = (by) => {
    const other = listed.includes(row) && listed[listed.indexOf(row) + by];
    return other && resultAt(place, other, problem, { run: place.test });
  };
  return { title: `${row.name} · ${problem.id}`, previous: step(-1), next: step(1), ...detail(cell, place.run, notes) };
}
