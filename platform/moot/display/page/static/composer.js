// The form in which a player puts a move together: an act, which move of that act, and its details.
// It is redrawn only by the player's input or by a new turn.

const TRIAL_DELAY_MS = 200;
const MAX_SAY = 4000;
const TYPED = { act: " typed", key: " typed", index: null, hasForm: true }; // no act has a space

class Composer {
  menu = null;
  // `filled` holds what was entered for each move that is not yet made, under a key that outlasts the turn.
  draft = { filled: {} };
  trials = 0; // only the answer to the latest is shown
  isSending = false;

  suggestions = el("div");
  steps = el("div.steps");
  questions = el("div.steps");
  say = Object.assign(el("textarea"), { rows: 2, maxLength: MAX_SAY });
  sayField = field("Say something with it (optional)", this.say, "It is quoted with your move.");
  stay = Object.assign(el("input"), { type: "checkbox" });
  stayField = el("label.tick", this.stay, el("span", "Stay passed until something new is said"));
  result = Object.assign(el("div"), { id: "result", ariaLive: "polite" });
  make = Object.assign(el("button.primary", "Make this move"), { id: "make" });
  pass = Object.assign(el("button.secondary"), { type: "button", id: "pass" });
  discard = Object.assign(button("aside.discard", "discard", () => this.#discard(), "Discard"), { type: "button" });
  confirm = el("div.confirm", this.result, el("div.buttons", this.make, this.pass, this.discard));
  element = el("form", this.suggestions, this.steps, this.questions, this.sayField, this.stayField, this.confirm);

  constructor(seat) {
    this.seat = seat;
    Object.assign(this.element, { id: "composer", noValidate: true, hidden: true });
    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      if (this.#choice) this.#send(this.#choice, false);
    });
    // The others may answer so soon that the second of two clicks would end the next turn too.
    this.pass.addEventListener("click", ({ detail }) => detail < 2 && this.#endTurn());
    this.say.addEventListener("input", () => this.#enter({ say: this.say.value }));
    this.stay.addEventListener("change", () => this.#show(this.shown));
    this.draft = this.#kept() ?? this.draft;
  }

  offer(menu) {
    if (menu && menu.ticket === this.menu?.ticket) return;
    this.element.hidden = !menu;
    if (!menu) return;
    this.menu = menu;
    this.choices = menu.choices
      .map((choice, index) => ({ ...choice, index, key: `${choice.act} ${choice.target} ${choice.text}` }))
      .slice(menu.canPass ? 1 : 0)
      .concat(TYPED);
    this.isSending = false;
    this.pass.hidden = this.stayField.hidden = !menu.canPass;
    this.#drawSuggestions();
    const isReload = this.draft.ticket === menu.ticket;
    if (!isReload) this.draft.isUnfolded = false;
    this.#choose(isReload ? this.draft : this.#next, menu.warning);
  }

  // What a new menu opens on: a move that was begun, or else a question to answer.
  get #next() {
    return this.#unmade[0] ?? this.choices.find(({ isAwaited }) => isAwaited) ?? {};
  }

  get #choice() {
    return this.choices.find(({ key }) => key === this.draft.key);
  }

  #entered(choice) {
    return { answers: {}, say: "", ...this.draft.filled[choice?.key] };
  }

  // The moves for which the player has entered something.
  get #unmade() {
    return this.choices.filter((choice) => {
      const { answers, say } = this.#entered(choice);
      return [say, Object.values(answers)].flat(2).some((text) => text.trim());
    });
  }

  #drawSuggestions() {
    const rows = this.choices.filter(({ isSuggested }) => isSuggested).map((choice) => {
      const take = () => {
        this.#choose(choice);
        this.make.focus();
      };
      return Object.assign(button("suggestion", `suggestion ${choice.index}`, take, choice.text), { type: "button" });
    });
    fill(this.suggestions, [
      this.menu.owed.map((line) => el("p.caveat", line)),
      rows.length > 0 && [el("p.label", "Suggested by what you believe and want"), rows],
    ]);
  }

  #choose({ act, key }, reminder) {
    const { menu, draft } = this;
    this.reminder = reminder;
    const ways = this.#ways(this.choices.filter((each) => each.act === act), key);
    Object.assign(draft, { ticket: menu.ticket, act, key: ways.length === 1 ? ways[0].key : key });
    const acts = [...menu.acts, { name: TYPED.act, label: "Type a move", isFolded: true }]
      .filter(({ name, isFolded }) => !isFolded || draft.isUnfolded || name === act)
      .map(({ name, label }) => [name, label]);
    const unfold = () => {
      draft.isUnfolded = true;
      this.#choose(draft);
      this.steps.querySelector(".chips .tick:last-child input").focus({ preventScroll: true });
    };
    const ask = (key, label, items, chosen, report, look) =>
      ticks({ key, label, items }, "radio", [chosen], ([value]) => this.#choose(report(value)), look);
    const texts = ways.map(({ key, text }) => [key, text || "Fill it in yourself"]);
    fill(this.steps, [
      ask("act", "What you do", acts, act, (name) => ({ act: name }), "chips"),
      !draft.isUnfolded && Object.assign(button("aside", "unfold", unfold, "Other moves"), { type: "button" }),
      menu.isCut && el("small", "There are too many moves to list them all. Any other can be typed."),
      ways.length > 1 && ask("choice", "Which", texts, draft.key, (chosen) => ({ act, key: chosen })),
      ways.length === 1 && ways[0].hasForm && ways[0].text && el("p.label", ways[0].text),
    ]);
    if (act && this.steps.contains(document.activeElement)) this.steps.lastChild.scrollIntoView({ block: "nearest" });
    fill(this.questions, []);
    this.hasQuestions = false;
    this.say.value = this.#entered(this.#choice).say;
    this.sayField.hidden = !this.#choice || Boolean(this.#choice.hasText);
    this.#changed(0);
    this.#show({});
  }

  // A suggestion is not listed again beside a form in which the same move can be made.
  #ways(choices, chosen) {
    const others = choices.filter(({ isSuggested }) => !isSuggested);
    const isCovered = others.length > 0 && others.every(({ hasForm }) => hasForm);
    return choices.filter(({ isSuggested, key }) => !(isSuggested && isCovered) || key === chosen);
  }

  #enter(changes) {
    this.draft.filled[this.draft.key] = { ...this.#entered(this.#choice), ...changes };
    this.#changed(TRIAL_DELAY_MS);
  }

  #discard() {
    delete this.draft.filled[this.draft.key];
    this.#choose({});
    this.seat.heading.focus({ preventScroll: true });
  }

  #changed(delay) {
    const choice = this.#choice;
    const isBegun = this.#unmade.includes(choice);
    this.make.hidden = !choice;
    this.discard.hidden = !(isBegun || (choice && !choice.hasForm));
    fill(this.pass, [isBegun ? "Make it and end my turn" : this.menu.passLabel]);
    this.#keep();
    const trial = ++this.trials;
    if (choice) setTimeout(() => this.#try(trial), delay);
  }

  async #try(trial) {
    if (trial !== this.trials) return;
    const reply = await this.#post(this.#choice, {});
    this.seat.page.press.after(() => trial === this.trials && !reply.isStale && this.#show(reply));
  }

  retry() {
    if (!this.element.hidden) this.#changed(0);
  }

  // Nothing that was filled in or picked is dropped: the form in sight is played, and any other is asked about.
  #endTurn() {
    const choice = this.#choice;
    const unmade = this.#unmade;
    const other = unmade.find((each) => each !== choice) ?? (choice && !choice.hasForm && !unmade.length && choice);
    if (!other) return this.#send(unmade[0] ?? { index: 0 }, true);
    this.#choose(other, "You have not made this move yet. Make it or discard it, and then end your turn.");
  }

  async #send(choice, endsTurn) {
    if (this.isSending) return;
    const { ticket } = this.menu;
    this.isSending = true;
    this.trials += 1;
    const reply = await this.#post(choice, { is_final: true, ends_turn: endsTurn, stays_passed: this.stay.checked });
    if (reply.isMade) {
      delete this.draft.filled[choice.key];
      if (endsTurn) this.stay.checked = false;
      // The next turn may have come first, and opened this form again.
      if (ticket === this.menu.ticket) this.element.hidden = true;
      else if (this.draft.key === choice.key) this.#choose(this.#next);
      this.#keep();
      this.seat.follow();
    } else if (ticket === this.menu.ticket) {
      this.isSending = false;
      this.#show({ questions: choice === this.#choice && reply.questions, refusal: reply.refusal ?? reply.unfinished });
    }
  }

  #post(choice, flags) {
    const { answers, say } = this.#entered(choice);
    return this.seat.post({ ticket: this.menu.ticket, choice: choice.index, answers, say: say.trim(), ...flags });
  }

  #show(reply) {
    const { questions, text, remarks, refusal, unfinished } = (this.shown = reply);
    const areNew = questions && !this.hasQuestions;
    if (areNew) {
      this.hasQuestions = true;
      const { answers } = this.#entered(this.#choice);
      const report = (key) => (answer) => this.#enter({ answers: { ...this.#entered(this.#choice).answers, [key]: answer } });
      fill(this.questions, questions.map((each) => drawQuestion(each, answers, report(each.key))));
    }
    const isBegun = this.#unmade.includes(this.#choice);
    const ending = (isBegun ? reply.ending : this.menu.ending) ?? [];
    const unasked = `It can then end without you. As things stand, the outcome is: ${this.menu.outcome}.`;
    fill(this.result, [
      (refusal ?? this.reminder) && el("p.alert", refusal ?? this.reminder),
      isBegun && unfinished && el("p.reasons", unfinished),
      text && el("p.preview", text),
      remarks?.map((remark) => el("small", remark)),
      ending.map((line) => el("p.ending", line)),
      this.stay.checked && !isBegun && !ending.join().includes(this.menu.outcome) && el("p.ending", unasked),
    ]);
    // The result lies over the foot of the form, and must not hide what is asked or being typed.
    this.seat.element.style.scrollPaddingBottom = `${this.confirm.offsetHeight + 8}px`;
    const isAsked = this.#choice?.isAwaited || this.steps.contains(document.activeElement);
    const wanted = areNew && isAsked && this.questions.firstChild ? this.questions : this.element.querySelector(".field > :focus");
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
