// The trees: an index of them all, and each as an outline that folds.

const FEW_BRANCHES = 40; // with no more than these in all, every tree starts open
const MAX_INDENT = 10;
const MARKS = { in: "✓ in", out: "✕ out" };

// A proposal that is ruled out must not look accepted, though no reply may defeat it.
const isRuledOut = ({ parent, status, tree }) => !parent && Boolean(status) && tree.status === "ruled out";
const toneOf = (branch) => (isRuledOut(branch) ? "out" : branch.status in MARKS ? branch.status : "plain");
const markOf = (branch) => (isRuledOut(branch) ? "✕ ruled out" : (MARKS[branch.status] ?? branch.status ?? "–"));

// Past the deepest indent, an outline no longer shows what a branch replies to.
const hiddenTarget = (branch) => (branch.depth > MAX_INDENT ? ` (to ${branch.parent.id})` : "");

class Trees {
  windows = new Map();
  expanded = new Set();
  decisiveOnly = false;

  constructor(page) {
    this.page = page;
  }

  draw() {
    const trees = [...this.page.timeline.trees.values()];
    if (!trees.length) return null;
    const toggle = () => {
      this.decisiveOnly = !this.decisiveOnly;
      this.windows.clear();
      this.page.draw();
    };
    const filter = button("toggle", "decisive", toggle, "Only what decides");
    filter.setAttribute("aria-pressed", this.decisiveOnly);
    return [
      trees.length > 3 && this.index(trees),
      trees.some((tree) => tree.roots.some((root) => root.status)) &&
        el("div.legend", el("span", "A move is in, and stands, unless a reply that is in puts it out."), filter),
      this.meanings(trees),
      trees.map((tree) => this.card(tree)),
    ];
  }

  meanings(trees) {
    const { glossary = {} } = this.page.timeline.opening;
    const statuses = Object.keys(glossary).filter((term) => trees.some((tree) => tree.status === term));
    return statuses.map((status) => el("p.meaning", el("b", status), `: ${glossary[status]}.`));
  }

  // A row of titles for each status, with the trees that stand first.
  index(trees) {
    const rank = (tree) => `${this.tone(tree)} ${tree.status}`;
    const ranks = [...new Set(trees.map(rank))].sort();
    const chip = (tree) =>
      button(`chip.${this.tone(tree)}`, `chip ${tree.title}`, () => this.page.locate(tree.roots[0].id), tree.title);
    const row = (group) => [el("span.reasons", group[0].status), el("div", group.map(chip))];
    return el("div.index", ranks.map((each) => row(trees.filter((tree) => rank(tree) === each))));
  }

  tone(tree) {
    if (tree.status === "not ruled out") return "plain";
    // An option is justifiable, though its root is out, if those who challenged it rank it first.
    return tree.status === "justifiable" || tree.roots.some((root) => toneOf(root) === "in") ? "in" : "out";
  }

  // The move whose tree is open. For a move in no tree it is the newest branch, except at the end.
  focus() {
    const { timeline, focus } = this.page;
    return timeline.branches.has(focus) || (timeline.atEnd && timeline.ending) ? focus : timeline.newest;
  }

  card(tree) {
    const { timeline, folds } = this.page;
    const focus = this.focus();
    const chosen = timeline.atEnd && timeline.ending?.outcome === tree.title;
    const holdsFocus = timeline.branches.get(focus)?.tree === tree;
    const heading = [
      el("span.title", tree.title),
      el(`span.status.${this.tone(tree)}.${tree.changedAt === timeline.step ? "changed" : ""}`, tree.status),
      chosen && el("span.status.chosen", "★ outcome"),
      el("span.count", counted(tree.size, "move")),
    ];
    const isOpen = timeline.branches.size <= FEW_BRANCHES || holdsFocus || chosen;
    return folds.card(`tree.${chosen ? "chosen" : ""}`, `tree ${tree.title}`, isOpen, heading, () => {
      if (!this.windows.has(tree.title)) {
        this.windows.set(tree.title, new Window(`tree ${tree.title}`, () => this.page.draw()));
      }
      const rows = this.outline(tree);
      const at = Math.max(0, rows.findIndex((row) => row.branch.id === focus));
      return el(
        "div.outline",
        this.windows.get(tree.title).draw(rows, at, (row) => this.row(row)),
        button("save", `save ${tree.title}`, () => savePicture(tree, rows, timeline.step), "Save as a picture"),
      );
    });
  }

  // The branches in reading order. `guides` says, for each level above, whether its line goes on.
  outline(tree) {
    const rows = [];
    const stack = tree.roots.map((branch) => ({ branch, guides: [] })).reverse();
    while (stack.length) {
      const row = stack.pop();
      const replies = row.branch.children.filter((reply) => this.shows(reply));
      const above = row.guides.slice(0, MAX_INDENT - 1);
      rows.push({ ...row, hasReplies: replies.length > 0 });
      replies.reverse().forEach((branch, index) => stack.push({ branch, guides: [...above, index > 0] }));
    }
    return rows;
  }

  // A reply decides if it is in and its target out, or the other way round.
  shows(reply) {
    return printing || !this.decisiveOnly || reply.status !== reply.parent.status;
  }

  uncover(branch) {
    this.page.folds.chosen.set(`tree ${branch.tree.title}`, true);
    for (let reply = branch; reply.parent; reply = reply.parent) {
      if (!this.shows(reply)) this.decisiveOnly = false;
    }
  }

  row({ branch, guides, hasReplies }) {
    const { page } = this;
    const { id, detail } = branch;
    const open = this.expanded.has(id);
    const toggle = () => {
      if (!this.expanded.delete(id)) this.expanded.add(id);
      page.locate(id);
    };
    const changed = branch.changedAt === page.timeline.step ? "changed" : "";
    const head = button(
      "head",
      `branch ${id}`,
      toggle,
      el(`span.mark.${changed}`, markOf(branch)),
      el(
        "span.words",
        el("span.id", String(id)),
        spoken(page, branch.label, page.timeline.moves[id - 1]?.by),
        el("span.reasons", hiddenTarget(branch)),
      ),
    );
    if (detail.length) head.setAttribute("aria-expanded", open);
    const row = el(
      `div.branch.${toneOf(branch)}.${id === page.focus ? "focus" : ""}`,
      guides.map((goesOn, level) =>
        el(`i.guide.${goesOn ? "through" : ""}.${level === guides.length - 1 ? "elbow" : ""}`),
      ),
      el(`div.box.${hasReplies ? "parent" : ""}`, head, open && this.structure(detail)),
    );
    row.dataset.id = id;
    return row;
  }

  structure(lines) {
    const step = (line) => {
      const split = line.indexOf(": ");
      if (split < 0) return el("li.remark", linked(this.page, line));
      return el("li", el("code", line.slice(0, split)), el("span.reasons", line.slice(split + 1)));
    };
    return lines.length > 0 && el("ol.structure", lines.map(step));
  }
}
