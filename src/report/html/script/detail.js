// One submission: its tests, their reports, and its source.

// Stored reports were wrapped at this column.
const REPORT_WIDTH = 98;
const RUNS_AT_FIRST = 200;
const LONGEST_SOURCE = 5000;

// Undoes the wrapping of sentences, so that they can be wrapped to the screen.
function sentences(lines) {
  const joined = [];
  lines.forEach((line, at) => {
    const wasWrapped = at > 0 && lines[at - 1].length + 1 + line.split(" ")[0].length > REPORT_WIDTH;
    joined.push(wasWrapped ? `${joined.pop()} ${line}` : line);
  });
  return joined;
}

// A report is sentences, and then blocks that keep their layout: a diff, an input, a trace.
function report(text) {
  const [lead, ...blocks] = text.split("\n\n").map((block) => block.split("\n"));
  const block = (lines) => {
    const isDiff = lines.some((line) => line.startsWith("> "));
    if (lines.length === 1 && !isDiff) return make("p", { class: "faint" }, lines[0]);
    return make("pre", isDiff ? { class: "diff", tabindex: 0 } : {},
      make("code", {}, lines.map((line) => [line.startsWith("> ") ? make("mark", {}, line) : line, "\n"])));
  };
  return make("div", { class: "report" }, sentences(lead).map((sentence) => make("p", {}, sentence)), blocks.map(block));
}

function run(test, limits, isOpen, onOpen) {
  const parts = [
    badge(test.verdict),
    make("span", { class: "what" }, test.name, " ", faint(test.summary)),
    test.verdict !== "SKIP" && [meter(test.ms, limits.cpu_ms, time), meter(test.kib, limits.memory_kib, size)],
  ];
  if (!test.report) return make("div", { class: "run", tabindex: -1 }, parts);
  const click = () => !details.open && onOpen(test);
  const details = make("details", { open: isOpen ? "" : null }, make("summary", { class: "run", click }, parts), report(test.report));
  return details;
}

// Characters that would hide or reorder code are written out.
function visible(line) {
  const written = (character) => (character === "\t" ? character : `\\u{${character.codePointAt(0).toString(16)}}`);
  return line.replace(/[\p{Cc}\p{Cf}]/gu, written);
}

function source([name, text], sites) {
  const lines = data.texts[text].replace(/^\uFEFF/, "").replace(/\r?\n$/, "").split(/\r\n|\r|\n/);
  const notes = groupBy(sites.filter((site) => site.file === name), (site) => site.line);
  const line = (code, at) => {
    const here = notes.get(at + 1);
    return [
      make(here ? "mark" : "span", { class: "line", "data-line": at + 1 }, make("code", {}, visible(code))),
      here && make("span", { class: "note" }, here.map((site) => site.note).join("\n")),
    ];
  };
  const left = lines.length - LONGEST_SOURCE;
  return make("section", { class: "source" },
    make("h3", {}, name, notes.size > 0 && faint(` · marked at line ${[...notes.keys()].sort((a, b) => a - b).join(", ")}`)),
    make("div", { class: "code", tabindex: 0, role: "group", "aria-label": name, style: `--digits:${String(lines.length).length}` },
      lines.slice(0, LONGEST_SOURCE).map(line)),
    left > 0 && make("p", { class: "faint" }, `${count(left, "more line")} not shown.`));
}

// Lists the failures first, and opens the test named `chosen` or else the first of them.
// `notes` go under the heading.
function detail(cell, chosen, notes = []) {
  const tests = [...testsOf(cell)].sort((left, right) => isFailure(right.verdict) - isFailure(left.verdict));
  const opened = tests.find((test) => test.name === chosen) ?? tests.find((test) => test.report);
  let target;
  const draw = (test) => {
    // The address follows the open test, and nothing needs drawing again.
    const onOpen = () => history.replaceState(history.state, "", hashOf({ ...address(), run: test.name }));
    const element = run(test, cell.limits, test === opened, onOpen);
    if (test.name === chosen) target = element.querySelector("summary") ?? element;
    return element;
  };
  const runs = gradually(make("div", { class: "runs" }), tests, draw, Math.max(RUNS_AT_FIRST, tests.indexOf(opened) + 1));
  const facts = [
    cell.file, cell.language, cell.time && `handed in ${cell.time}`,
    tests.length && `limits ${time(cell.limits.cpu_ms)} and ${size(cell.limits.memory_kib)}`,
  ];
  const group = (one) => make("span", {}, badge(one.verdict), ` ${one.name}: ${outOf(one.score, one.max_score)}`);
  const sources = (cell.sources ?? []).map((file) => source(file, cell.sites ?? []));
  const isUnplaced = sources.length && !cell.sites && tests.some((test) => test.summary.includes("(SIG"));
  const element = make("div", { class: "detail" },
    make("p", { class: "outcome" }, badge(cell.verdict, cell.label), make("span", {}, reason(cell)), fraction(cell.mark, cell.max)),
    make("p", { class: "faint" }, facts.filter(Boolean).join(" · ")),
    cell.remark && make("p", { class: "remark" }, cell.remark),
    cell.faults?.map((fault) => make("p", {}, badge("WA", "fault"), " ", fault)),
    cell.doubt && make("p", { class: "remark" }, `Check the file: ${cell.doubt}.`),
    notes,
    make("div", { class: sources.length ? "panes two" : "panes" },
      make("div", {},
        cell.message && make("pre", {}, cell.message),
        tests.length && cell.groups && make("div", { class: "groups" }, cell.groups.map(group)),
        runs),
      sources.length && make("div", { class: "sources" }, sources,
        isUnplaced && make("p", { class: "faint" }, "A signal names no line. Running it with grader test --debug finds one."))));
  return { element, target };
}

// Brings the first marked line of each source into its own box's view.
function showMarkedLines(holder) {
  for (const box of holder.querySelectorAll(".code")) {
    box.scrollTop = (box.querySelector("mark")?.offsetTop ?? 0) - box.clientHeight / 3;
  }
}
