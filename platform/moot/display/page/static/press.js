// A click is lost if its button is redrawn or scrolled away between the press and the release.
// So whatever redraws the page unasked goes through `after`.

class Press {
  waiting = null; // while a button is down, the actions put off

  constructor() {
    const begin = ({ target }) => target.closest("button") && (this.waiting ??= []);
    addEventListener("pointerdown", (event) => event.button === 0 && begin(event));
    addEventListener("keydown", (event) => event.key === " " && begin(event));
    for (const type of ["pointerup", "pointercancel", "keyup", "contextmenu", "blur"]) {
      // The click comes after the release, and must find its button still there.
      addEventListener(type, () => setTimeout(() => this.#end()));
    }
  }

  after(action) {
    if (this.waiting) this.waiting.push(action);
    else action();
  }

  #end() {
    const actions = this.waiting ?? [];
    this.waiting = null;
    for (const action of actions) action();
  }
}
