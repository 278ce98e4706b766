// The tests by how many failed each, and those who failed one by how they did.

// Each test of a problem, with the runs that failed it, grouped by their failure, the largest group first.
function tally(problem) {
  if (problem.tally) return problem.tally;
  const tests = new Map();
  for (const row of data.rows) {
    const cell = row.cells[problem.index];
    for (const test of cell ? testsOf(cell) : []) {
      if (!tests.has(test.name)) tests.set(test.name, { problem, name: test.name, ran: 0, failed: [] });
      const entry = tests.get(test.name);
      if (test.verdict !== "SKIP") entry.ran += 1;
      if (isFailure(test.verdict)) entry.failed.push({ row, test });
    }
  }
  for (const entry of tests.values()) {
    entry.groups = [...groupBy(entry.failed, ({ test }) => test.failure).values()].sort((left, right) => right.length - left.length);
  }
  problem.tally = [...tests.values()];
  return problem.tally;
}

function testsView(place, problem) {
  const all = (problem ? [problem] : data.problems).flatMap(tally);
  const places = new Map(all.map((entry, at) => [entry, at]));
  const name = {
    key: "name", title: "Test", class: "name", isName: true, ascending: true, value: (entry) => places.get(entry),
    draw: (entry) => link({ view: "tests", problem: entry.problem.id, test: entry.name }, {}, !problem && `${entry.problem.id} · `, entry.name),
  };
  const failed = {
    key: "failed", title: "Failed", class: "total", value: (entry) => entry.failed.length,
    draw: (entry) => make("span", { class: "meter failed" },
      make("span", { class: "score" }, make("b", {}, String(entry.failed.length)), faint(` of ${entry.ran}`)),
      make("i", { style: share(entry.failed.length / entry.ran) })),
  };
  const verdicts = {
    title: "Verdicts",
    draw: (entry) => [...groupBy(entry.failed, ({ test }) => test.verdict)]
      .sort((left, right) => right[1].length - left[1].length)
      .map(([verdict, runs]) => [badge(verdict, `${verdict} ${runs.length}`), " "]),
  };
  const commonest = {
    title: "Most common failure", class: "tests",
    draw: ({ groups: [group] }) => group?.[0].test.summary && [faint(`${group.length} × `), group[0].test.summary],
  };
  const matches = matcher(place.find);
  const rows = all.filter((entry) => matches(folded(`${entry.problem.id} ${entry.name}`)));
  const about = make("p", { class: "about" }, "Choose a test to see who failed it, grouped by what went wrong. Programs that did not run are not counted.");
  return { parts: [about, table(place, { title: "Tests", columns: [name, failed, verdicts, commonest], rows, total: all.length, usual: failed }).element] };
}

function failuresView(place, entry) {
  const matches = matcher(place.find);
  const groups = entry.groups.map((group) => group.filter(({ row }) => matches(row.folded))).filter((group) => group.length);
  const noun = data.isClass ? "author" : "solution";
  const card = (group) => make("section", { class: "card", tabindex: -1 },
    make("h3", {}, badge(group[0].test.verdict), ` ${count(group.length, noun)}`),
    nameList(group, ({ row }) => link(resultAt(place, row, entry.problem, { run: entry.name }), {}, row.name)),
    report(group[0].test.report),
    group.some(({ test }) => test.report !== group[0].test.report) && make("p", { class: "faint" }, `This report is that of ${group[0].row.name}.`));
  return {
    parts: [
      make("h2", {}, link({ view: "tests", problem: entry.problem.id }, {}, "Tests"), ` › ${entry.name}`),
      make("p", { class: "about" }, `${entry.failed.length} of ${entry.ran} failed it`, entry.failed.length && `, in ${count(entry.groups.length, "way")}`, "."),
      gradually(make("div", { class: "cards" }), groups, card, 20),
    ],
    order: groups.flat().map(({ row }) => row),
  };
}
