// What the words typed in the search box find.

const WORD_CHARACTER = "[\\p{Script=Latin}\\p{N}]";

// The items whose text has the query as it was typed, or failing that has its words in any order.
function search(query, items, textOf) {
  const words = query.split(/\s+/).filter(Boolean);
  if (!words.length) return items;
  const having = (patterns) => items.filter((item) => patterns.every((pattern) => pattern.test(textOf(item))));
  const exact = having([patternOf(words.join(" "))]);
  return exact.length ? exact : having(words.map(patternOf));
}

// The last word may be unfinished, but a number may not: "o 1" does not find "o 10" or "o 1.5".
// An underscore counts as a space.
function patternOf(text) {
  const start = new RegExp(`^${WORD_CHARACTER}`, "u").test(text) ? `(?<!${WORD_CHARACTER})` : "";
  const literal = text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/[_ ]/g, "[_ ]");
  return new RegExp(start + literal + (/\d$/.test(text) ? "(?![.,]?\\d)" : ""), "iu");
}
