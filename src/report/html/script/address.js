// All that the page shows follows from the part of its address after the #.

// These choose the dialog, which lies over the view that the other keys choose.
const DIALOG_KEYS = ["author", "on", "attempt", "run", "submission"];
const NO_DIALOG = Object.fromEntries(DIALOG_KEYS.map((key) => [key, null]));

const address = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const hasDialog = (place) => DIALOG_KEYS.some((key) => place[key] != null);

function hashOf(place) {
  const given = Object.entries(place).filter(([, value]) => value != null && value !== "");
  return `#${new URLSearchParams(given)}`;
}

// A step within a dialog, or a letter of a search, gets no entry of its own in the history.
function go(place, replaces = hasDialog(place) && hasDialog(address())) {
  if (replaces) history.replaceState(history.state, "", hashOf(place));
  else history.pushState({ isOverView: hasDialog(place) }, "", hashOf(place));
  window.dispatchEvent(new Event("popstate"));
}

const change = (changes, replaces) => go({ ...address(), ...changes }, replaces);

function leaveDialog() {
  if (history.state?.isOverView) history.back();
  else change(NO_DIALOG, true);
}

// A real link, so that it can be copied or opened in a new tab.
function link(place, attributes, ...children) {
  const click = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(place);
  };
  return make("a", { href: hashOf(place), click, ...attributes }, children);
}

const tab = (place, isCurrent, ...children) => link(place, { "aria-current": isCurrent ? "page" : null }, children);

// The place of an author's result for a problem, over the view at `place`.
const resultAt = (place, row, problem, more) => ({ ...place, ...NO_DIALOG, author: row.name, on: problem.id, ...more });
