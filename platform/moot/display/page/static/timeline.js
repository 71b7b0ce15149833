// The events of a dialogue, and its panels as they stood after any one move.

class Timeline {
  opening = null;
  ending = null;
  moves = [];
  notes = new Map(); // by the move that they follow
  notices = new Map(); // likewise: the refusals, forfeits and restarts of a live run
  step = 0;

  #received = [];

  constructor(formal = false) {
    this.formal = formal;
  }

  // The same dialogue at the same move, in the other of its two forms.
  reworded() {
    const other = new Timeline(!this.formal);
    for (const event of this.#received) other.add(event);
    other.seek(this.step);
    return other;
  }

  add(received) {
    this.#received.push(received);
    const event = { ...received, ...(this.formal && received.formal) };
    event.otherText = this.formal ? received.text : received.formal?.text;
    if (event.type === "begin") {
      this.opening = event;
      this.#rewind();
    } else if (event.type === "move") {
      const stageBefore = (this.moves.at(-1) ?? this.opening).stage;
      event.id = this.moves.push(event);
      event.newStage = event.stage !== stageBefore;
      event.turning = Boolean(event.remarks) || event.newStage;
    } else if (event.type === "note") {
      if (!this.notes.has(event.after)) this.notes.set(event.after, []);
      this.notes.get(event.after).push(event);
    } else if (event.type === "notice") {
      if (!this.notices.has(event.after)) this.notices.set(event.after, []);
      this.notices.get(event.after).push(event.text);
    } else {
      this.ending = event;
      this.#finish();
    }
  }

  get move() {
    return this.moves[this.step - 1];
  }

  get stage() {
    return (this.move ?? this.opening).stage;
  }

  get atEnd() {
    return this.step === this.moves.length;
  }

  // To go back, replay from the start: edits are small, and then none needs an inverse.
  seek(step) {
    step = Math.max(0, Math.min(step, this.moves.length));
    if (step < this.step) this.#rewind();
    while (this.step < step) {
      const move = this.moves[this.step++];
      this.#apply(move.edits);
      if (!move.stale) this.drawnAt = this.step;
      if (move.standing) [this.standing, this.standingAt] = [move.standing, this.step];
    }
  }

  // Each agent's beliefs now, with what it has gained and lost since the start.
  minds() {
    const minds = new Map();
    for (const [agent, beliefs] of this.opening.beliefs ?? []) {
      minds.set(agent, new Map(beliefs.map((belief) => [belief, { kind: "held", after: -1 }])));
    }
    for (const [after, notes] of this.notes) {
      for (const note of after <= this.step ? notes : []) {
        for (const belief of note.beliefs) minds.get(note.agent)?.set(belief, note);
      }
    }
    return minds;
  }

  // The closing redraw belongs to the last move, whose panels may have been left stale.
  #finish() {
    const last = this.moves.at(-1);
    if (!last?.stale) return;
    const step = this.step;
    Object.assign(last, { stale: false, edits: [...(last.edits ?? []), ...(this.ending.edits ?? [])] });
    this.#rewind();
    this.seek(step);
  }

  #rewind() {
    this.step = this.drawnAt = this.standingAt = this.newest = 0;
    this.standing = this.opening.standing; // the overview, which only a live run gives before its end
    this.branches = new Map();
    this.trees = new Map(); // by title
    this.tables = new Map();
    this.#apply(this.opening.edits);
  }

  #apply(edits = []) {
    for (const [kind, ...details] of edits) this.#edits[kind](...details);
  }

  #edits = {
    branch: (id, parentId, title, label, status, detail) => {
      if (!this.trees.has(title)) this.trees.set(title, { title, roots: [], size: 0 });
      if (!this.branches.has(id)) {
        const [tree, parent] = [this.trees.get(title), this.branches.get(parentId)];
        const branch = { id, tree, parent, children: [], depth: parent ? parent.depth + 1 : 0 };
        this.branches.set(id, branch);
        (parent ? parent.children : tree.roots).push(branch);
        tree.size += 1;
        this.newest = id;
      }
      Object.assign(this.branches.get(id), { label, status, detail, changedAt: this.step });
    },
    flip: (id, count) => {
      for (let branch = this.branches.get(id); count--; branch = branch.parent) {
        branch.status = branch.status === "in" ? "out" : "in";
        branch.changedAt = this.step;
      }
    },
    heading: (title, status) => Object.assign(this.trees.get(title), { status, changedAt: this.step }),
    tables: (titles) => {
      const table = (title) => this.tables.get(title) ?? { title, columns: [], rows: [] };
      this.tables = new Map(titles.map((title) => [title, table(title)]));
    },
    rows: (title, columns, start, count, added) => {
      const table = this.tables.get(title);
      const removed = table.rows.slice(start, start + count);
      const rows = table.rows.slice(0, start).concat(added, table.rows.slice(start + count));
      Object.assign(table, { columns, rows, added, removed, changedAt: this.step });
    },
  };
}
