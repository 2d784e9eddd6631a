// Draws the list and its controls for a view.
const byId = (id) => document.getElementById(id);
const table = byId("types");
const sortButtons = [...table.tHead.querySelectorAll("button")];
const filters = [...byId("controls").querySelectorAll("[type=checkbox]")];
const FIRST_ROWS = Number(byId("more").dataset.rows);
const MEMBERS_NAMED = 3;

const types = [...table.tBodies[0].rows].map((row, position) => {
  const link = row.querySelector("a");
  return { row, position, link, name: link.textContent, stem: link.getAttribute("href").slice(1) };
});

// Each type that has the words, with its rank.
function found(query) {
  if (query.words.length === 0) return types.map((type) => ({ type, rank: Rank.IN_NAME }));
  const ranked = types.map((type) => {
    const { names, members } = type.row.dataset;
    type.text ??= searchable([type.name, ...names.split("\n")], members.split("\n"));
    return { type, rank: rankOf(type.text, query) };
  });
  return ranked.filter(({ rank }) => rank !== undefined);
}

// The column that a view sorts by. Names start from A, and figures from the largest.
function sorting(view) {
  const button = sortButtons.find(({ value }) => value === view.sort) ?? sortButtons.at(-1);
  const isReversed = view.order === "reversed";
  const column = sortButtons.indexOf(button);
  const collator = new Intl.Collator("en", { numeric: true });
  const figure = (type) => Number(type.row.cells[column].dataset.key);
  const byColumn = {
    name: (a, b) => collator.compare(a.name, b.name),
    impact: (a, b) => a.position - b.position,
  }[button.value] ?? ((a, b) => figure(b) - figure(a));
  // An exact name comes first, and in the usual order so does any better match.
  const group = (rank) => (button.value === "impact" ? rank : Math.min(rank, Rank.START));
  return {
    button,
    direction: (button.value === "name") === isReversed ? "descending" : "ascending",
    compare: (a, b) => group(a.rank) - group(b.rank) || byColumn(a.type, b.type) * (isReversed ? -1 : 1),
  };
}

function showMembers({ type, rank }, query) {
  type.row.querySelector(".matched")?.remove();
  if (rank !== Rank.IN_MEMBERS) return;
  const members = matchingMembers(type.text, query);
  const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
  const named = members.slice(0, MEMBERS_NAMED).flatMap((member) => [" ", element("mark", member)]);
  const line = Object.assign(element("small", "has"), { className: "matched" });
  line.append(...named, members.length > MEMBERS_NAMED ? ` and ${members.length - MEMBERS_NAMED} more` : "");
  type.row.cells[0].append(line);
}

// Any one of the kinds will do, but each of the other filters must hold.
function passes(type, { kind, only }) {
  const has = (name) => type.row.classList.contains(name);
  return (kind.length === 0 || kind.some(has)) && only.every(has);
}

// Sets the controls, and gives the types that they let through.
function drawControls(view, query) {
  const candidates = found(query);
  if (byId("search").value !== view.q) byId("search").value = view.q;
  for (const box of filters) {
    box.checked = view[box.name].includes(box.value);
    const ticked = { ...view, [box.name]: box.name === "kind" ? [box.value] : [...view.only, box.value] };
    box.nextElementSibling.textContent = `(${candidates.filter(({ type }) => passes(type, ticked)).length})`;
  }
  return candidates.filter(({ type }) => passes(type, view));
}

function drawList(view, query, matching) {
  const { button, direction, compare } = sorting(view);
  for (const other of sortButtons) other.parentElement.removeAttribute("aria-sort");
  button.parentElement.setAttribute("aria-sort", direction);
  const shown = matching.sort(compare).slice(0, view.rows === "all" ? Infinity : FIRST_ROWS);
  const rows = document.createDocumentFragment();
  for (const match of shown) {
    showMembers(match, query);
    match.type.row.hidden = false;
    rows.append(match.type.row);
  }
  table.tBodies[0].replaceChildren(rows);
  const total = `${types.length} type${types.length === 1 ? "" : "s"}`;
  byId("count").textContent = matching.length === types.length ? total : `${matching.length} of ${total} match`;
  byId("futures")?.toggleAttribute("hidden", matching.length < types.length || Boolean(view.sort || view.order));
  byId("more").hidden = shown.length === matching.length;
  byId("more").textContent = `Show the other ${matching.length - shown.length}`;
}
