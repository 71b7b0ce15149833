// The bar that steps through the dialogue, the keys that do the same, and the keyboard's short cuts.

class Controls {
  constructor(page) {
    this.page = page;
    const { timeline, playback } = page;
    const targets = {
      first: () => 0,
      previous: () => page.neighbour(-1),
      next: () => page.neighbour(1),
      last: () => timeline.moves.length,
    };
    const keys = { Home: "first", ArrowLeft: "previous", ArrowRight: "next", End: "last" };
    for (const [id, target] of Object.entries(targets)) {
      byId(id).addEventListener("click", () => {
        page.visit(target());
        if (id === "last" && !timeline.ending) playback.start();
      });
    }
    byId("play").addEventListener("click", () => {
      page.leaveWhy();
      if (playback.isOn) playback.stop();
      else playback.start();
    });
    byId("slider").addEventListener("input", ({ target }) => page.visit(target.valueAsNumber));
    for (const skip of byId("skips").children) {
      skip.addEventListener("click", () => {
        if (skip.dataset.tab) page.showTab(skip.dataset.tab);
        byId(skip.dataset.to).focus();
      });
    }
    addEventListener("keydown", (event) => {
      const modified = event.altKey || event.ctrlKey || event.metaKey;
      const typing = event.target.matches("input:not(#slider), select, textarea");
      if (event.key in keys && !modified && !typing) {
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
        ? [el("span.sentence", el("span.id", String(step)), spoken(page, move.text, move.by)), consequences(move)]
        : [el("span.reasons", "Before the first move.")],
    );
    fill(byId("stages"), opening.stages.map((name) => el(`li.${name === stage ? "current" : ""}`, name)));
    const ticks = moves.filter((each) => each.turning).map((each) => `M${each.id} 0v1`);
    byId("ticks").setAttribute("viewBox", `0 0 ${moves.length || 1} 1`);
    byId("ticks").firstChild.setAttribute("d", ticks.join(""));
  }
}
