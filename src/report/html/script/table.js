// A table that sorts, and is drawn a page of rows at a time.
//
// A column has a `key` for the address, a `title`, a way to `draw` a row's cell, and a `value` to
// sort by. The column with `isName` heads its row.

// A browser lays out this many rows without a pause.
const PAGE_ROWS = 300;

// A table is one stop for Tab, and the arrow keys move within it.
function moveFocus(event) {
  const row = event.target.closest("tr");
  const links = (tr) => [...(tr?.querySelectorAll("a") ?? [])];
  const own = links(row);
  const at = own.indexOf(event.target);
  const beside = (step) => {
    let tr = row[step];
    while (tr && !tr.querySelector("a")) tr = tr[step];
    return links(tr)[at] ?? links(tr).at(-1);
  };
  const next = {
    ArrowLeft: () => own[at - 1], ArrowRight: () => own[at + 1], Home: () => own[0], End: () => own.at(-1),
    ArrowUp: () => beside("previousElementSibling"), ArrowDown: () => beside("nextElementSibling"),
  }[event.key];
  if (!next || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  next()?.focus();
}

function keepTabStop(event) {
  for (const stop of event.currentTarget.querySelectorAll("[tabindex='0']")) stop.tabIndex = -1;
  event.target.tabIndex = 0;
}

// Returns the element, and the rows in the order in which it shows them.
function table(place, { title, columns, rows, total = rows.length, usual, page = PAGE_ROWS, style, kind }) {
  const sorted = columns.find((column) => column.value && column.key === place.sort) ?? usual;
  const isAscending = place.order ? place.order === "up" : Boolean(sorted.ascending);
  const ordered = rows
    .map((row) => [sorted.value(row), row])
    .sort(([left], [right]) => (isAscending ? left - right : right - left))
    .map(([, row]) => row);
  const heading = (column) => {
    const isSorted = column === sorted;
    const order = isSorted ? (isAscending ? "down" : "up") : null;
    return make("th", { scope: "col", class: column.class, "aria-sort": isSorted ? (isAscending ? "ascending" : "descending") : null },
      column.value ? link({ ...place, sort: column.key, order }, { title: column.about, "data-stop": `sort ${column.key}` }, column.title) : column.title);
  };
  const cell = (row) => (column) => make(column.isName ? "th" : "td",
    { scope: column.isName ? "row" : null, class: column.class, "data-label": column.label }, column.draw(row));
  const body = make("tbody", { keydown: moveFocus, focusin: keepTabStop });
  const status = make("span", { role: "status" });
  const extend = () => {
    const added = ordered.slice(body.rows.length, body.rows.length + page).map((row) => make("tr", {}, columns.map(cell(row))));
    const links = added.flatMap((tr) => [...tr.querySelectorAll("a")]);
    for (const each of links) each.tabIndex = -1;
    body.append(...added);
    more.hidden = body.rows.length === ordered.length;
    status.textContent = rows.length || !total ? `${body.rows.length} of ${total} shown.` : "Nothing matches.";
    return links[0];
  };
  const more = make("button", { class: "plain", click: () => extend()?.focus() }, "Show more");
  extend()?.setAttribute("tabindex", 0);
  const element = make("div", {},
    make("div", { class: "scroll" }, make("table", { "aria-label": title, class: kind, style },
      make("thead", {}, make("tr", {}, columns.map(heading))), body)),
    make("div", { class: "foot" }, more, status,
      make("span", { class: "keys" }, "Arrow keys move in the table, and Enter opens.")));
  return { element, ordered };
}

// Links that narrow a table. A filter is its key, its title and a test; one that nobody meets is left out.
function filters(place, rows, all) {
  const chip = (key, title, number) => link({ ...place, only: key },
    { "aria-current": (place.only ?? null) === key ? "true" : null, "data-stop": `only ${key}` }, title, " ", make("b", {}, String(number)));
  const chips = all.map(([key, title, holds]) => {
    const number = rows.filter(holds).length;
    return (number > 0 || place.only === key) && chip(key, title, number);
  });
  return {
    element: chips.some(Boolean) && make("nav", { class: "chips", "aria-label": "Filters" }, chip(null, "All", rows.length), chips),
    holds: all.find(([key]) => key === place.only)?.[2] ?? (() => true),
  };
}
