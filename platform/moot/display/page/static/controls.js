// The bar that steps through the dialogue, and the keys that do the same.

class Controls {
  constructor(page) {
    this.page = page;
    const { timeline } = page;
    const targets = {
      first: () => 0,
      previous: () => page.neighbour(-1),
      next: () => page.neighbour(1),
      last: () => timeline.moves.length,
    };
    const keys = { Home: "first", ArrowLeft: "previous", ArrowRight: "next", End: "last" };
    for (const [id, target] of Object.entries(targets)) {
      byId(id).addEventListener("click", () => {
        page.pause().go(target());
        if (id === "last" && !timeline.ending) page.play();
      });
    }
    byId("play").addEventListener("click", () => (page.timer ? page.pause() : page.play()));
    byId("slider").addEventListener("input", ({ target }) => page.pause().go(target.valueAsNumber));
    addEventListener("keydown", (event) => {
      const modified = event.altKey || event.ctrlKey || event.metaKey;
      if (event.key in keys && !modified && !event.target.matches("input, select")) {
        event.preventDefault();
        byId(keys[event.key]).click();
      }
    });
  }

  draw() {
    const { page } = this;
    const { opening, moves, move, step, stage } = page.timeline;
    Object.assign(byId("slider"), { max: moves.length, value: step });
    fill(byId("position"), [`${number(step)} / ${number(moves.length)}`]);
    fill(
      byId("now"),
      move
        ? [el("span.id", String(step)), spoken(page, move.text, move.by), consequences(move)]
        : [el("span.reasons", "Before the first move.")],
    );
    fill(byId("stages"), opening.stages.map((name) => el(`li.${name === stage ? "current" : ""}`, name)));
    const ticks = moves.filter((each) => each.turning).map((each) => `M${each.id} 0v1`);
    byId("ticks").setAttribute("viewBox", `0 0 ${moves.length || 1} 1`);
    byId("ticks").firstChild.setAttribute("d", ticks.join(""));
  }
}
