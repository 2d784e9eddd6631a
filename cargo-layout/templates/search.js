// How well a type matches what was typed. Case and spaces don't count.
const Rank = { SAME: 0, SAME_BUT_FOR_CASE: 1, START: 2, IN_NAME: 3, IN_MEMBERS: 4 };

const squeezed = (text) => text.normalize().replace(/[^\S\n]+|r#/g, "");
const folded = (text) => squeezed(text).toLowerCase();

function searchable(names, members) {
  // A name also goes by its path without arguments, and a future by its function.
  const forms = names.flatMap((name) => [name, name.replace(/<.*/, "").replace(/::\{async fn\}$/, "")]);
  return {
    paths: forms.map((name) => `::${squeezed(name)}`),
    names: folded(names.join("\n")),
    members,
    foldedMembers: folded(members.join("\n")),
  };
}

function parseQuery(text) {
  // A type with its arguments is one word, however it is spaced.
  const words = text.replace(/\s*([<,;]|::)\s*|\s+(?=>)/g, "$1").split(/\s+/);
  return { path: `::${squeezed(text)}`, words: words.map(folded).filter(Boolean) };
}

// The rank, or `undefined` if a word is nowhere.
function rankOf(type, { path, words }) {
  if (!words.every((word) => type.names.includes(word))) {
    const isAnywhere = (word) => type.names.includes(word) || type.foldedMembers.includes(word);
    return words.every(isAnywhere) ? Rank.IN_MEMBERS : undefined;
  }
  if (type.paths.some((own) => own.endsWith(path))) return Rank.SAME;
  const paths = type.paths.map((own) => own.toLowerCase());
  const lower = path.toLowerCase();
  if (paths.some((own) => own.endsWith(lower))) return Rank.SAME_BUT_FOR_CASE;
  return paths.some((own) => own.startsWith(lower)) ? Rank.START : Rank.IN_NAME;
}

// The fields and variants that have the words which the type's names lack, those with most first.
function matchingMembers(type, { words }) {
  const wanted = words.filter((word) => !type.names.includes(word));
  const counted = type.members.map((member) => [member, wanted.filter((word) => folded(member).includes(word)).length]);
  return counted.filter(([, count]) => count > 0).sort((a, b) => b[1] - a[1]).map(([member]) => member);
}
