// The form in which a player puts a move together: a target, an act, its details, and words to go
// with it. It is redrawn only by the player's input or by a new turn.

const TRIAL_DELAY_MS = 200;
const MAX_SAY = 4000;
const TYPED = " typed"; // stands for an act when the move is typed whole; no act has a space

class Composer {
  menu = null;
  draft = { say: "" };
  trials = 0; // only the answer to the latest is shown
  isSending = false;

  suggestions = el("div");
  steps = el("div.steps");
  questions = el("div.steps");
  say = Object.assign(el("textarea"), { rows: 2, maxLength: MAX_SAY });
  result = Object.assign(el("div"), { id: "result", ariaLive: "polite" });
  make = Object.assign(el("button.primary", "Make this move"), { id: "make" });
  pass = Object.assign(el("button.secondary"), { type: "button", id: "pass" });
  confirm = el("div.confirm", this.result, el("div.buttons", this.make, this.pass));
  element = el(
    "form",
    this.suggestions,
    this.steps,
    this.questions,
    field("Say something with it (optional)", this.say, "It is quoted with your move. The referee ignores it."),
    this.confirm,
  );

  constructor(seat) {
    this.seat = seat;
    Object.assign(this.element, { id: "composer", noValidate: true, hidden: true });
    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#send(this.draft.choice);
    });
    // The others may answer so soon that the second of two clicks would end the next turn too.
    this.pass.addEventListener("click", ({ detail }) => detail < 2 && this.#send(0));
    this.say.addEventListener("input", () => this.#edit({ say: this.say.value }));
    this.draft = this.#kept() ?? this.draft;
  }

  // Words that were typed for a turn that has passed are kept for the next.
  offer(menu) {
    if (menu && menu.ticket === this.menu?.ticket) return;
    this.element.hidden = !menu;
    if (!menu) return;
    this.menu = menu;
    this.isSending = false;
    this.say.value = this.draft.say;
    this.pass.hidden = !menu.canPass;
    fill(this.pass, [menu.acts[menu.choices[0].act][0]]);
    this.#drawSuggestions();
    this.#choose(this.draft.ticket === menu.ticket ? this.draft : { target: menu.choices[0].target });
    if (menu.warning) this.#show({ refusal: menu.warning });
  }

  get #choices() {
    return this.menu.choices.map((choice, index) => ({ ...choice, index })).slice(this.menu.canPass ? 1 : 0);
  }

  #targets() {
    return [[0, "Nothing: make a new point"], ...this.menu.targets.map(([id, text]) => [id, `${id}. ${text}`])];
  }

  #drawSuggestions() {
    const rows = this.#choices.filter(({ isSuggested }) => isSuggested).map(({ text, target, act, index }) => {
      const take = () => {
        this.#choose({ target, act, choice: index });
        this.make.focus();
      };
      return Object.assign(button("suggestion", `suggestion ${index}`, take, text), { type: "button" });
    });
    fill(this.suggestions, [
      this.menu.owed.map((line) => el("p.caveat", line)),
      rows.length > 0 && [el("p.label", "Suggested by what you believe and want"), rows],
    ]);
  }

  #choose({ target, act, choice, answers = {} }) {
    const { menu } = this;
    const open = this.#choices.filter((each) => each.target === target);
    const acts = Object.keys(menu.acts).filter((name) => open.some((each) => each.act === name));
    const ofAct = this.#ways(open.filter((each) => each.act === act), choice);
    if (ofAct.length === 1) choice = ofAct[0].index;
    if (act === TYPED) choice = null;
    const labels = [...acts.map((name) => [name, menu.acts[name][0]]), ...(target ? [] : [[TYPED, "Type a move"]])];
    const ask = (key, label, items, chosen, report, look) => {
      const question = { key, label, items: items.map(([value, words]) => [String(value), words]) };
      return ticks(question, "radio", [String(chosen)], ([value]) => this.#choose(report(value)), look);
    };
    const texts = ofAct.map(({ index, text }) => [index, text || "Fill it in yourself"]);
    fill(this.steps, [
      menu.targets.length > 0 && ask("target", "Reply to", this.#targets(), target, (id) => ({ target: Number(id) })),
      ask("act", "What you do", labels, act, (name) => ({ target, act: name }), "chips"),
      menu.isCut && el("small", "There are too many moves to list them all. Any other can be typed."),
      menu.acts[act] && el("small", `It means: ${menu.acts[act][1]}`),
      ofAct.length > 1 && ask("choice", "Which", texts, choice, (at) => ({ target, act, choice: Number(at) })),
      ofAct.length === 1 && ofAct[0].hasForm && ofAct[0].text && el("p.label", ofAct[0].text),
    ]);
    if (act && this.steps.contains(document.activeElement)) this.steps.lastChild.scrollIntoView({ block: "nearest" });
    fill(this.questions, []);
    this.hasQuestions = false;
    this.#edit({ ticket: menu.ticket, target, act, choice, answers }, 0);
    this.#show({});
  }

  // A suggestion is not listed again beside a form in which the same move can be made.
  #ways(choices, chosen) {
    const others = choices.filter(({ isSuggested }) => !isSuggested);
    const isCovered = others.length > 0 && others.every(({ hasForm }) => hasForm);
    return choices.filter(({ isSuggested, index }) => !(isSuggested && isCovered) || index === chosen);
  }

  #edit(changes, delay = TRIAL_DELAY_MS) {
    Object.assign(this.draft, changes);
    this.#keep();
    const trial = ++this.trials;
    if (this.draft.choice !== undefined) setTimeout(() => this.#try(trial), delay);
  }

  async #try(trial) {
    if (trial !== this.trials) return;
    const reply = await this.#post(this.draft.choice, false, this.draft.say);
    this.seat.page.press.after(() => trial === this.trials && !reply.isStale && this.#show(reply));
  }

  retry() {
    if (!this.element.hidden) this.#edit({}, 0);
  }

  async #send(choice) {
    if (this.isSending) return;
    if (choice === undefined) return this.#show({ refusal: "Choose what to do first." });
    const { ticket } = this.menu;
    this.isSending = true;
    this.trials += 1;
    // Words for another move, which may be a private one, do not go with a pass.
    const hasSay = [choice, undefined].includes(this.draft.choice);
    const reply = await this.#post(choice, true, hasSay ? this.draft.say : "");
    if (reply.isMade) {
      if (hasSay) this.say.value = this.draft.say = "";
      this.element.hidden ||= ticket === this.menu.ticket;
      this.#keep();
      this.seat.follow();
    } else if (ticket === this.menu.ticket) {
      this.isSending = false;
      const questions = choice === this.draft.choice ? reply.questions : null;
      this.#show({ questions, refusal: reply.refusal ?? reply.unfinished });
    }
  }

  #post(choice, isFinal, say) {
    const { ticket, answers } = this.draft;
    return this.seat.post({ ticket, choice, answers, say: say.trim(), is_final: isFinal });
  }

  #show({ questions, text, remarks, refusal, unfinished }) {
    const areNew = questions && !this.hasQuestions;
    if (areNew) {
      this.hasQuestions = true;
      const report = (key) => (answer) => this.#edit({ answers: { ...this.draft.answers, [key]: answer } });
      fill(this.questions, questions.map((each) => drawQuestion(each, this.draft.answers, report(each.key))));
    }
    fill(this.result, [
      refusal && el("p.alert", refusal),
      unfinished && el("p.reasons", unfinished),
      text && el("p.preview", text),
      remarks?.map((remark) => el("small", remark)),
    ]);
    // The result lies over the foot of the form, and must not hide what is asked or being typed.
    this.seat.element.style.scrollPaddingBottom = `${this.confirm.offsetHeight + 8}px`;
    const isAsked = areNew && this.questions.firstChild && this.steps.contains(document.activeElement);
    const wanted = isAsked ? this.questions : this.element.querySelector(".field > :focus");
    wanted?.scrollIntoView({ block: "nearest" });
  }

  // The draft outlasts a reload, wherever the browser allows a page to store anything.
  #keep() {
    try {
      sessionStorage.setItem(location.search, JSON.stringify(this.draft));
    } catch {}
  }

  #kept() {
    try {
      return JSON.parse(sessionStorage.getItem(location.search));
    } catch {
      return null;
    }
  }
}
