// The tables, and the agents' beliefs when the report is a private one.

const NUMERIC = /^[-+−]?[\d,.]+%?$|^$/;
const BROAD_ROW = 60; // characters; on a phone each row of such a table becomes a block

function tableCells(tag, row, columns, aligns = []) {
  return row.map((text, at) => {
    const cell = el(`${tag}.${aligns[at] ?? ""}`, text);
    cell.dataset.column = printable(columns[at] ?? "");
    return cell;
  });
}

class Tables {
  windows = new Map();

  constructor(page) {
    this.page = page;
  }

  draw() {
    const { tables, step, drawnAt, ending } = this.page.timeline;
    return [
      ending?.caveat && el("p.caveat", ending.caveat),
      drawnAt < step &&
        el("p.caveat", `In a dialogue this long, tables are kept at intervals. These are from move ${drawnAt}.`),
      [...tables.values()].map((table) => this.table(table)),
      !this.page.seat?.isOpen && this.minds(),
    ];
  }

  minds() {
    return [...this.page.timeline.minds()].map(([agent, mind]) => mind.size > 0 && this.mind(agent, mind));
  }

  windowed(key, items, focus, drawItem) {
    if (!this.windows.has(key)) this.windows.set(key, new Window(key, () => this.page.draw()));
    return this.windows.get(key).draw(items, focus, drawItem);
  }

  table({ title, columns, rows, added, removed, changedAt }) {
    const { timeline, folds } = this.page;
    const before = new Set(removed?.map(JSON.stringify));
    const isNew = changedAt === timeline.step && changedAt > 0;
    const changed = new Set(isNew ? added.filter((row) => !before.has(JSON.stringify(row))) : []);
    const key = `table ${title}`;
    return folds.card(`table.${isNew ? "changed" : ""}`, key, true, el("span.title", title), () => {
      if (!rows.length) return el("p.empty", "Nothing yet.");
      const aligns = columns.map((_, at) => (rows.every((row) => NUMERIC.test(row[at])) ? "number" : ""));
      const cells = (tag, row) => tableCells(tag, row, columns, aligns);
      const isBroad = columns.length > 5 || rows.some((row) => row.join("").length > BROAD_ROW);
      const focus = Math.max(0, changed.size ? rows.findIndex((row) => changed.has(row)) : rows.length - 1);
      const [earlier, body, later] = this.windowed(key, rows, focus, (row) =>
        el(`tr.${changed.has(row) ? "changed" : ""}`, cells("td", row)),
      );
      const table = el(`table.${isBroad && columns.length > 2 ? "broad" : ""}`, el("thead", el("tr", cells("th", columns))), el("tbody", body));
      return [earlier, el("div.wide", table), later];
    });
  }

  mind(agent, mind) {
    const { timeline, folds } = this.page;
    const beliefs = [...mind].sort(([, a], [, b]) => b.after - a.after); // the latest change first
    const count = (kind) => beliefs.filter(([, note]) => note.kind === kind).length;
    const [gained, lost] = [count("gained"), count("lost")];
    const heading = [
      el("span.title", agentName(this.page, agent), " believes"),
      el("span.tag.private", "private"),
      el("span.count", counted(beliefs.length - lost, "belief"), gained + lost > 0 && `, +${gained} −${lost}`),
    ];
    const isOpen = beliefs.length <= 30 || beliefs[0][1].after === timeline.step;
    const item = ([belief, { kind, after }]) =>
      el(
        `li.${kind}.${after === timeline.step ? "changed" : ""}`,
        el("code", NOTE_SIGNS[kind] && `${NOTE_SIGNS[kind]} `, belief),
        after > 0 && el("span.id", String(after)),
      );
    return folds.card("mind", `mind ${agent}`, isOpen, heading, () => {
      const [earlier, items, later] = this.windowed(`mind ${agent}`, beliefs, 0, item);
      return [earlier, el("ul.beliefs", items), later];
    });
  }
}
