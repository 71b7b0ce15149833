// The controls of a form. Each is given its answer as a list of texts, and reports a new one.

const FEW_ITEMS = 12; // a longer list to tick gets a box to search it

function field(label, control, hint) {
  return el("label.field", el("span.label", label), hint && el("small", hint), control);
}

// Radio buttons or check boxes, one to a row or else side by side as chips.
function ticks({ key, label, items, hint }, type, chosen, report, look = "rows") {
  const inputs = items.map(([value]) =>
    Object.assign(el("input"), { type, name: key, value, checked: chosen.includes(value) }),
  );
  const rows = items.map(([value, words], at) => {
    inputs[at].dataset.key = `${key} ${value}`;
    inputs[at].addEventListener("change", () => report(inputs.filter((i) => i.checked).map((i) => i.value)));
    return el("label.tick", inputs[at], el("span", words));
  });
  const isLong = look === "rows" && items.length > FEW_ITEMS;
  const list = el(`div.${look}.${isLong ? "lengthy" : ""}`, rows);
  return el("fieldset", el("legend.label", label), hint && el("small", hint), isLong && finder(label, rows), list);
}

function finder(label, rows) {
  const input = Object.assign(el("input"), { type: "search", placeholder: "Find", ariaLabel: `Find in: ${label}` });
  input.addEventListener("input", () => {
    const finds = searchFor(input.value);
    for (const row of rows) row.hidden = !row.firstChild.checked && !finds(row.textContent);
  });
  return input;
}

function entry({ key, label, kind, items, hint, limits }, [value = ""], report) {
  const control = kind === "one" ? el("select") : Object.assign(el("input"), { type: kind, autocomplete: "off" });
  if (kind === "one") control.append(...[["", "—"], ...items].map(([item, words]) => new Option(printable(words), item)));
  else if (kind !== "text") Object.assign(control, { step: "any", ...limits });
  control.value = value;
  control.dataset.key = key;
  control.addEventListener("input", () => report([control.value]));
  return field(label, control, hint);
}

function drawQuestion(question, answers, report) {
  const answer = answers[question.key] ?? [question.initial];
  const control = question.kind === "many" ? ticks(question, "checkbox", answer, report) : entry(question, answer, report);
  return [question.heading && el("p.heading", question.heading), control];
}
