// Draws what the address names, and again whenever it changes.

const main = document.querySelector("main");
const pageTitle = document.title;

function makeDialog() {
  // A selection that is dragged out of the dialog ends in a click on it too.
  let wasPressedOutside = false;
  const dialog = make("dialog", {
    "aria-labelledby": "subject",
    pointerdown: (event) => { wasPressedOutside = event.target === dialog; },
    pointerup: (event) => { wasPressedOutside &&= event.target === dialog; },
    click: (event) => wasPressedOutside && event.target === dialog && dialog.close(),
    close: () => !dialog.open && dialog.dataset.isShown && leaveDialog(),
  });
  return dialog;
}

function showDialog(dialog, content) {
  dialog.dataset.isShown = content ? "yes" : "";
  if (!content) {
    dialog.close();
    return;
  }
  const stop = dialog.contains(document.activeElement) && document.activeElement.dataset.stop;
  const step = (place, title, arrow) => (place
    ? link(place, { class: "plain", title, "aria-label": title, "data-stop": title }, arrow)
    : make("span", { class: "plain off", "aria-hidden": true }, arrow));
  const close = make("button", { class: "plain", autofocus: "", click: () => dialog.close() }, "Close");
  dialog.replaceChildren(make("div", { class: "sheet" },
    make("div", { class: "top" }, make("h2", { id: "subject" }, content.title),
      step(content.previous, "Previous", "‹"), step(content.next, "Next", "›"), close),
    content.element));
  if (!dialog.open) dialog.showModal();
  dialog.firstChild.scrollTop = 0;
  showMarkedLines(dialog);
  content.target?.scrollIntoView({ block: "nearest" });
  (stopNamed(dialog, stop) ?? content.target ?? close).focus({ preventScroll: true });
}

// Finds the control that stands for one that had the focus before it was drawn again.
function stopNamed(holder, name) {
  return [...holder.querySelectorAll("[data-stop]")].find((element) => element.dataset.stop === name);
}

function showViews(viewAt, dialogAt) {
  const tabs = make("nav", { class: "tabs", "aria-label": "Views" });
  const search = make("input", { type: "search", input: () => change({ find: search.value }, true) });
  const holder = make("div", { class: "view", tabindex: -1 });
  const dialog = makeDialog();
  main.replaceChildren(make("div", { class: "tools" }, tabs, search), holder, dialog);
  let view;
  let drawn;
  const draw = (place) => {
    const focused = document.activeElement;
    view = viewAt(place);
    tabs.replaceChildren(...view.tabs);
    holder.replaceChildren(make("div", {}, view.chooser, view.parts, verdictKey(view.key)));
    for (const each of main.querySelectorAll(".tabs a")) each.dataset.stop = `tab ${each.textContent}`;
    search.placeholder = view.sought;
    search.ariaLabel = view.sought;
    if (search.value !== (place.find ?? "")) search.value = place.find ?? "";
    if (!focused.isConnected) (stopNamed(main, focused.dataset.stop) ?? holder).focus();
  };
  const show = () => {
    const place = address();
    const under = { ...place, ...NO_DIALOG };
    // The view under a dialog keeps its scroll position, its focus and the rows that were added.
    if (drawn !== hashOf(under)) draw(under);
    drawn = hashOf(under);
    const content = hasDialog(place) && dialogAt(place, view.order);
    showDialog(dialog, content);
    document.title = `${content ? content.title : view.title} – ${pageTitle}`;
  };
  window.addEventListener("popstate", show);
  show();
}

if (review) {
  prepareContest();
  showViews(contestView, attemptDialog);
} else if (!data.rows.length) {
  main.replaceChildren();
} else if (data.isClass || data.isVerified || data.rows.length > 1 || data.problems.length > 1) {
  prepareClass();
  showViews(classView, authorDialog);
} else {
  main.replaceChildren(detail(data.rows[0].cells[0], address().run).element, verdictKey());
  showMarkedLines(main);
}
