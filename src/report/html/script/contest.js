// The page of a contest: the standings, the verdicts that differ, and each team's attempts.

const { review } = data;

// The judgement types of CLICS whose names or colours are not ours.
const OFFICIAL = { RTE: "RE", RE: "WA", NO: "WA", IOF: "WA", EO: "WA", WTL: "TLE", ILE: "TLE", SV: "RE" };
const officialBadge = (id) => (id ? badge(OFFICIAL[id] ?? (id in WORDS ? id : "SKIP"), id) : faint("pending"));

function prepareContest() {
  const teams = new Map(review.standings.map((standing) => [standing.team, standing]));
  const problems = new Map(review.contest.problems.map((problem) => [problem.id, problem]));
  review.standings.forEach((standing, index) => Object.assign(standing, { index, folded: folded(`${standing.name} ${standing.team}`) }));
  review.attempts.forEach((attempt, index) => Object.assign(attempt, {
    index, ...data.records[index], standing: teams.get(attempt.team), label: problems.get(attempt.problem)?.label ?? attempt.problem,
    teamName: teams.get(attempt.team)?.name ?? attempt.team ?? "no team",
  }));
}

function standingsView(place) {
  const { contest } = review;
  const moved = (row) => row.official_rank - row.rank;
  const move = (row) => moved(row) !== 0 && make("span", { class: `badge ${moved(row) > 0 ? "AC" : "WA"}` },
    `${moved(row) > 0 ? "↑" : "↓"} from ${row.official_rank}${row.near_limit ? "?" : ""}`);
  const rank = { key: "rank", title: "Rank", class: "rank", ascending: true, value: (row) => row.index, draw: (row) => String(row.rank) };
  const name = {
    title: "Team", class: "name", isName: true,
    draw: (row) => [link({ view: "attempts", team: row.team }, {}, row.name), " ", move(row)],
  };
  const number = (key, title, ascending) => ({
    key, title, label: key, class: "number", ascending, value: (row) => row[key], draw: (row) => make("b", {}, points(row[key])),
  });
  const problemColumn = (problem, at) => ({
    key: `on ${problem.id}`, title: problem.label, label: problem.label, about: problem.name, class: "tries",
    value: ({ problems: { [at]: cell } }) => (contest.is_scored ? cell.score ?? -1 : cell.solved ? 1e9 - cell.minute : cell.judged),
    draw: (row) => {
      const cell = row.problems[at];
      if (!cell.judged && !cell.pending) return null;
      const colour = cell.solved ? "AC" : cell.score > 0 ? "TLE" : cell.pending ? "JE" : "WA";
      const tries = cell.judged + cell.pending;
      const shown = contest.is_scored ? points(cell.score) : cell.solved ? String(cell.minute) : cell.pending ? "?" : "–";
      return link({ view: "attempts", team: row.team, problem: problem.id }, { class: `cell ${colour}${cell.first ? " first" : ""}` },
        make("b", {}, shown, cell.first && "★"), make("small", {}, tries === 1 ? "1 try" : `${tries} tries`));
    },
  });
  const totals = contest.is_scored ? [number("score", "Score")] : [number("solved", "Solved"), number("penalty", "Penalty", true)];
  const chips = filters(place, review.standings, [["moved", "Rank would move", moved]]);
  const matches = matcher(place.find);
  const rows = review.standings.filter((row) => matches(row.folded) && chips.holds(row));
  const about = [
    contest.is_official ? "By the recorded verdicts." : "By the verdicts found here.",
    `A cell has ${contest.is_scored ? "the best score" : "the minute of the solve"}, or ? while a verdict is pending. ★ marks the first solve.`,
    review.standings.some((row) => row.near_limit) && "A move with a ? rests on timing near a limit.",
  ];
  const columns = [rank, name, ...totals, ...contest.problems.map(problemColumn)];
  return {
    parts: [
      make("p", { class: "about" }, about.filter(Boolean).join(" ")), chips.element,
      table(place, { title: "Standings", kind: "standings", columns, rows, total: review.standings.length, usual: rank }).element,
    ],
  };
}

const attemptTags = (attempt) => [
  attempt.differs && (attempt.near_limit ? "differs, near the limit" : "differs"), !attempt.counts && "does not count",
].filter(Boolean).map(tag);

const scoreBeside = (score) => score != null && ` ${points(score)}`;

function attemptsTable(place, all, holds) {
  const when = { key: "time", title: "Time", ascending: true, value: (one) => one.index, draw: (one) => one.time };
  const columns = [
    { title: "Submission", class: "name", isName: true, draw: (one) => link({ ...place, submission: one.submission }, {}, `${one.submission} · ${one.teamName}`) },
    when,
    { title: "Problem", draw: (one) => make("b", {}, one.label) },
    { title: "Language", draw: (one) => one.language },
    { title: "Official", label: "official", draw: (one) => [officialBadge(one.official), scoreBeside(one.official_score)] },
    ...(review.contest.is_official ? [] : [
      { title: "Here", label: "here", draw: (one) => (one.verdict ? [badge(one.verdict), scoreBeside(one.score)] : faint("not judged")) },
    ]),
    { title: "Notes", class: "tests", draw: (one) => [attemptTags(one), one.unjudged ? faint(one.unjudged) : one.differs && faint(one.cell.words)] },
  ];
  const matches = matcher(place.find);
  const rows = all.filter((one) => holds(one) && (!place.find || matches(folded(`${one.teamName} ${one.submission}`))));
  return table(place, { title: "Attempts", columns, rows, total: all.length, usual: when });
}

function attemptsView(place) {
  const all = review.attempts.filter((one) => (!place.team || one.team === place.team) && (!place.problem || one.problem === place.problem));
  const chips = filters(place, all, [
    ["differs", "Differs", (one) => one.differs],
    ["unjudged", "Not judged", (one) => one.unjudged],
    ["uncounted", "Does not count", (one) => !one.counts],
  ]);
  const { element, ordered } = attemptsTable(place, all, chips.holds);
  const team = review.standings.find((one) => one.team === place.team);
  const heading = team && make("h2", {}, place.problem ? [link({ view: "attempts", team: team.team }, {}, team.name), ` › ${all[0]?.label ?? place.problem}`] : team.name,
    faint(` · rank ${team.rank}`));
  return { parts: [heading, chips.element, element], order: ordered };
}

function differencesView(place) {
  const differences = review.attempts.filter((one) => one.differs);
  const kinds = [
    ["Verdicts that differ", differences.filter((one) => !one.near_limit)],
    ["Near the time limit, where another machine may decide otherwise", differences.filter((one) => one.near_limit)],
  ].filter(([, attempts]) => attempts.length).map(([title, attempts]) => ({ title, ...attemptsTable(place, attempts, () => true) }));
  return {
    parts: kinds.length ? kinds.map(({ title, element }) => [make("h2", {}, title), element]) : [make("p", {}, "No verdict differs from the official one.")],
    order: kinds.flatMap((kind) => kind.ordered),
  };
}

function contestView(place) {
  const differing = review.attempts.filter((one) => one.differs).length;
  const views = [
    [undefined, "Standings", standingsView],
    ...(review.contest.is_official ? [] : [["differences", `Differences (${differing})`, differencesView]]),
    ["attempts", "Attempts", attemptsView],
  ];
  const current = views.find(([key]) => key === place.view) ?? views[0];
  const official = new Set(review.attempts.map((one) => one.official));
  return {
    ...current[2](place),
    title: current[1],
    sought: "Find a team",
    tabs: views.map((view) => tab({ view: view[0] }, view === current, view[1])),
    key: [["RTE", "RE", "run-time error, officially"], ["RE", "WA", "rejected, officially"]].filter(([id]) => official.has(id)),
  };
}

function attemptDialog(place, order = []) {
  const attempt = review.attempts.find((one) => one.submission === place.submission);
  if (!attempt) return null;
  const notes = [
    make("p", {}, `At ${attempt.time}, officially `, officialBadge(attempt.official), scoreBeside(attempt.official_score),
      attempt.official_time_ms != null && ` in ${time(attempt.official_time_ms)}`, " ", attemptTags(attempt)),
    attempt.unjudged && make("p", { class: "remark" }, `Not judged here: ${attempt.unjudged}`),
  ];
  const step = (by) => {
    const other = order.includes(attempt) && order[order.indexOf(attempt) + by];
    return other && { ...place, ...NO_DIALOG, submission: other.submission };
  };
  return {
    title: `${attempt.submission} · ${attempt.teamName} · ${attempt.label}`, previous: step(-1), next: step(1),
    ...(attempt.cell ? detail(attempt.cell, place.run ?? attempt.decidingTest, notes) : { element: make("div", { class: "detail" }, notes) }),
  };
}
