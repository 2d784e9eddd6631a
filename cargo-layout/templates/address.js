// A view, and the address that stands for it: `#net.Packet?q=port&kind=enum&open=0,3&at=12`.
// `type` is the open type, `open` has the positions of its unfolded rows, and `at` that of the row at
// the top of the window. The other keys describe the list.
const WORDS = ["q", "sort", "order", "rows"];
const LISTS = ["kind", "only", "open"];

function parseAddress(address) {
  const [, type, query] = address.match(/^#?([^?]*)\??(.*)$/s);
  const keys = new URLSearchParams(query);
  // Unlike decodeURIComponent, this bears a stray `%`.
  const view = { type: new URLSearchParams(`type=${type}`).get("type") };
  for (const key of WORDS) view[key] = keys.get(key) ?? "";
  for (const key of LISTS) view[key] = keys.get(key)?.split(",").filter(Boolean) ?? [];
  return { ...view, open: view.open.map(Number), at: Number(keys.get("at")) || 0 };
}

function addressOf(view) {
  const keys = [...WORDS, ...LISTS, "at"].map((key) => [key, String(view[key] || "")]).filter(([, value]) => value);
  const query = String(new URLSearchParams(keys)).replaceAll("%2C", ",");
  return `#${view.type}${query && `?${query}`}`;
}
