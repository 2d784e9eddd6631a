// Keeps the page and its address in step. Whatever the reader does changes the address, and the page
// is drawn from that, so Back, a reload and a shared link all take one path.
const article = byId("type");
const REMEMBER_AFTER_MS = 150;
let view;

const isTypeOpen = () => !article.hidden;
const shownPart = () => (isTypeOpen() ? article : byId("list"));
const folds = () => [...article.querySelectorAll("details")];
const openFolds = () => folds().flatMap((fold, position) => (fold.open ? [position] : []));
const stops = () => [...shownPart().querySelectorAll("a, button, summary")];
// What the reader's place is counted in. Pixels would differ between windows.
const landmarks = () => [...shownPart().querySelectorAll(isTypeOpen() ? "nav, h2, h3, p, tr, svg, .step, .line, li" : ".type")];
const listView = () => ({ ...view, type: "", open: [], at: 0 });

function draw() {
  view = parseAddress(location.hash);
  // A stale or mistyped filter would hide every type, with no box to untick.
  for (const name of ["kind", "only"]) {
    view[name] = view[name].filter((value) => filters.some((box) => box.name === name && box.value === value));
  }
  const query = parseQuery(view.q);
  const matching = drawControls(view, query);
  const source = byId(`type:${view.type}`);
  article.hidden = !source;
  article.innerHTML = source?.textContent ?? "";
  byId("list").hidden = Boolean(source);
  byId("missing").hidden = Boolean(source) || !view.type;
  byId("missing").querySelector("code").textContent = view.type;
  document.title = source ? `${article.querySelector("h2").textContent} · Layouts` : "Layouts";
  if (!source) return drawList(view, query, matching);
  byId("to-list").href = addressOf(listView());
  const open = new Set(view.open);
  folds().forEach((fold, position) => (fold.open = open.has(position)));
}

// Where the reader has been before, the browser scrolls back. A new link has only its address.
function returnToPlace() {
  const heading = isTypeOpen() ? article.querySelector("h2") : null;
  (stops()[history.state?.focus] ?? heading)?.focus({ preventScroll: true });
  if (history.state) return;
  const landmark = view.at > 0 ? landmarks()[view.at] : null;
  if (landmark) landmark.scrollIntoView();
  else if (isTypeOpen()) article.scrollIntoView();
  else scrollTo(0, 0);
  history.replaceState({}, "");
}

function remember(focused = document.activeElement) {
  const margin = parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop) || 0;
  const isInView = (landmark) => landmark.checkVisibility() && landmark.getBoundingClientRect().bottom > margin + 1;
  view.at = Math.max(landmarks().findIndex(isInView), 0);
  view.open = openFolds();
  const state = { focus: stops().indexOf(focused) };
  const address = addressOf(view);
  history.replaceState(state, "", address === "#" && !location.hash ? location.href : address);
}

function visit(next, from) {
  remember(from);
  history.pushState(null, "", addressOf(next));
}

// Changing the list closes the open type, which Back then returns to.
function changeList(changes) {
  const next = { ...listView(), ...changes };
  if (view.type) visit(next);
  history.replaceState({}, "", addressOf(next));
  draw();
}

function follow(link) {
  const target = parseAddress(link.getAttribute("href"));
  const left = view.type;
  // A type's address keeps the list's keys, for the way back.
  visit(target.type ? { ...listView(), type: target.type } : target, link);
  arrive();
  const row = link.id === "to-list" && types.find((type) => type.stem === left && type.row.isConnected);
  if (row) row.link.focus();
}

byId("controls").addEventListener("input", () => {
  const ticked = (name) => filters.filter((box) => box.name === name && box.checked).map((box) => box.value);
  changeList({ q: byId("search").value, kind: ticked("kind"), only: ticked("only"), rows: "" });
});

byId("search").addEventListener("keydown", (event) => {
  const first = table.tBodies[0].querySelector("a");
  if (event.key === "Enter" && !event.isComposing && view.q && first && !isTypeOpen()) follow(first);
});

for (const button of sortButtons) {
  button.addEventListener("click", () => {
    const reverses = sorting(view).button === button && !view.order;
    changeList({ sort: button.value === "impact" ? "" : button.value, order: reverses ? "reversed" : "" });
    remember();
  });
}

byId("more").addEventListener("click", () => {
  const top = scrollY;
  changeList({ rows: "all" });
  scrollTo(0, top);
  table.tBodies[0].rows[FIRST_ROWS].querySelector("a").focus();
  remember();
});

document.addEventListener("click", (event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  const variants = event.target.closest(".unfold")?.closest(".variants");
  if (variants) {
    const all = [...variants.querySelectorAll(":scope > details")];
    const opens = all.some((fold) => !fold.open);
    for (const fold of all) fold.open = opens;
    return;
  }
  const row = getSelection().isCollapsed ? event.target.closest(".type") : null;
  const link = event.target.closest("a[href^='#']") ?? row?.querySelector("a");
  if (!link) return;
  event.preventDefault();
  follow(link);
});

// Runs once for a burst of events. Browsers limit how often a page may change its address.
function afterBurst(action, milliseconds) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}

function noteFolds() {
  for (const variants of article.querySelectorAll(".variants")) {
    const isFolded = variants.querySelector(":scope > details:not([open])");
    variants.querySelector(".unfold").textContent = isFolded ? "Open all" : "Close all";
  }
  if (String(openFolds()) !== String(view.open)) remember();
}

function arrive() {
  draw();
  returnToPlace();
}

addEventListener("scroll", afterBurst(remember, REMEMBER_AFTER_MS));
article.addEventListener("toggle", afterBurst(noteFolds, 0), true);
addEventListener("popstate", arrive);
arrive();
