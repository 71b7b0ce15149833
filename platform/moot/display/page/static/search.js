// What the words typed in the search box find.

const WORD_CHARACTER = "[\\p{Script=Latin}\\p{N}]";

// A test of whether a text has every word of the query, in any order. A word may be unfinished,
// but a number may not: "o_1" does not find "o_10". An underscore counts as a space.
function searchFor(query) {
  const patterns = query.split(/\s+/).filter(Boolean).map((word) => {
    const start = new RegExp(`^${WORD_CHARACTER}`, "u").test(word) ? `(?<!${WORD_CHARACTER})` : "";
    const literal = word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replaceAll("_", "[_ ]");
    return new RegExp(start + literal + (/\d$/.test(word) ? "(?!\\d)" : ""), "iu");
  });
  return (text) => patterns.every((pattern) => pattern.test(text));
}
