// The page of a class, of a verification or of one solution.

const MOST_PROBLEM_TABS = 12;

function prepareClass() {
  data.problems.forEach((problem, index) => Object.assign(problem, { index }));
  data.rows.forEach((row, index) => Object.assign(row, { index, folded: folded(`${row.name} ${row.id ?? ""} ${row.uploadedAs ?? ""}`) }));
  data.sameSources = data.sameSources.map(([problem, rows]) => ({ problem: data.problems[problem], rows: rows.map((row) => data.rows[row]) }));
  for (const group of data.sameSources) for (const row of group.rows) row.cells[group.problem.index].same = group;
}

function problemChooser(place, chosen, hasAll) {
  const choices = [...(hasAll ? [undefined] : []), ...data.problems];
  const placeOf = (problem) => ({ view: place.view, problem: problem?.id, only: place.only, find: place.test ? null : place.find });
  const title = (problem) => problem?.id ?? "All problems";
  if (choices.length <= MOST_PROBLEM_TABS) {
    return make("nav", { class: "tabs", "aria-label": "Problems" }, choices.map((problem) => tab(placeOf(problem), problem === chosen, title(problem))));
  }
  return make("select", { "aria-label": "Problem", "data-stop": "problem", change: (event) => go(placeOf(choices[event.target.selectedIndex])) },
    choices.map((problem) => make("option", { selected: problem === chosen ? "" : null }, title(problem))));
}

function classView(place) {
  const hasAll = data.isClass && data.problems.length > 1;
  const problem = data.problems.find((one) => one.id === place.problem) ?? (hasAll ? undefined : data.problems[0]);
  const views = [
    [undefined, data.isClass ? "Authors" : "Solutions", authorsView],
    ["tests", "Tests", testsView],
    ...(data.sameSources.length ? [["same", "Same sources", sameSourcesView]] : []),
  ];
  const current = views.find(([key]) => key === place.view) ?? views[0];
  const test = current[0] === "tests" && problem && tally(problem).find((entry) => entry.name === place.test);
  const labels = new Map(data.rows.flatMap((row) => row.cells.filter((cell) => cell?.label in OBSTACLES).map((cell) => [cell.label, cell.verdict])));
  return {
    ...(test ? failuresView(place, test) : current[2](place, problem)),
    title: [test?.name ?? current[1], problem?.id].filter(Boolean).join(" · "),
    sought: current[0] === "tests" && !test ? "Find a test" : "Find a name",
    tabs: views.map((view) => tab({ view: view[0], problem: place.problem }, view === current, view[1])),
    chooser: data.problems.length > 1 && problemChooser(place, problem, hasAll),
    key: [...labels].map(([label, verdict]) => [label, verdict, OBSTACLES[label]]),
  };
}
