/** Edits one sentence. Its host, a queue or a list, decides what comes next. */
class Editor {
  constructor(host) {
    this.host = host;
    this.brush = "positive";
    this.line = el("p", { class: "line", dir: "auto" });
    this.line.onpointerdown = (event) => this.press(event);
    this.line.onpointermove = (event) => this.drag(event);
    this.line.onpointerup = () => this.release();
    [this.before, this.after] = [0, 1].map(() => el("p", { class: "context", dir: "auto" }));
    this.rivals = el("div", { class: "rivals" });
    this.hint = el("p", { class: "hint", "aria-live": "polite" });
    this.noteBox = el("input", { "aria-label": "Note", placeholder: "What is the matter? Enter saves.", maxlength: 2000 });
    this.noteRow = el("div", { class: "row note", hidden: true }, this.noteBox,
      el("button", { onclick: () => this.setNote(this.noteBox.value) }, "Save flag"),
      el("button", { onclick: () => this.setNote(null) }, "No flag"));
    this.root = el("div", { class: "editor", role: "application", tabindex: 0, "aria-label": "Sentence editor. Enter accepts. Question mark lists the keys." });
    this.root.onkeydown = (event) => this.key(event);
  }

  /** Lay it out for the project's sentence labels. */
  build(labels) {
    this.labels = labels;
    this.actions = [...ACTIONS, ...labelActions(labels)].filter((action) => !action.only || action.only === this.host.mode);
    this.buttons = this.actions.filter((action) => action.group).map((action) => [action, this.button(action)]);
    const group = (name, ...lead) => el("div", { class: `group ${name}` }, lead, this.buttons.filter(([a]) => a.group === name).map(([, b]) => b));
    this.help = el("div", { class: "help", role: "dialog", "aria-label": "Keys", hidden: true },
      el("p", {}, "Click or drag over words to add a target. Hold Alt to go by character, and Shift to move an edge by character."),
      el("dl", {}, this.actions.flatMap((a) => [el("dt", {}, el("kbd", {}, keyName(a.keys[0]))), el("dd", {}, a.help)])),
      el("button", { onclick: () => this.toggleHelp() }, "Close"));
    this.root.replaceChildren(this.before, this.line, this.after, this.rivals, this.hint,
      el("div", { class: "row" }, group("label"), group("edit")), group("whole", "Whole sentence:"), this.noteRow,
      el("div", { class: "row" }, group("answer"), group("more")), this.help);
  }

  button(action) {
    const onclick = (event) => {
      this.focus();
      this.run(action, { shift: event.shiftKey, alt: event.altKey });
    };
    const key = keyName(action.keys[0]);
    const look = POLARITIES.includes(action.overall) ? action.overall : (action.polarity ?? (action.primary && "primary"));
    return el("button", { onclick, class: look, title: `${action.help} (${key})`, "aria-label": action.terse && action.help, "aria-keyshortcuts": action.keys[0] },
      action.label, !action.terse && el("kbd", { "aria-hidden": "true" }, key));
  }

  open(item) {
    if (`${this.labels}` !== `${this.host.data.labels}`) this.build(this.host.data.labels);
    this.item = item;
    this.spans = new Spans(item);
    this.dragging = null;
    this.noteRow.hidden = true;
    this.root.dataset.sentence = item.id;
    this.before.textContent = item.before ?? "";
    this.after.textContent = item.after ?? "";
    this.rivals.replaceChildren(...item.rivals.map((rival) =>
      el("div", { class: "rival" }, el("strong", {}, rival.author), el("p", { dir: "auto" }, readOnly(item.text, rival.targets), labelTag(rival.label && { name: rival.label })),
        el("button", { onclick: () => this.adopt(rival), "aria-label": `Use the labels of ${rival.author}` }, "Use these"))));
    this.render();
  }

  /** Take up a first suggestion that has come since opening, unless the person has begun. */
  fillIn(item) {
    if (this.item.pending && item && !item.pending && !this.spans.past.length && this.noteRow.hidden && !this.splitting) this.open({ ...item, note: this.item.note });
  }

  focus = () => this.root.focus({ preventScroll: true });
  direction = () => (getComputedStyle(this.line).direction === "rtl" ? -1 : 1);
  offers = (action) => action.polarity !== "neutral" || this.host.data.neutral;

  run(action, modifiers) {
    if (!this.offers(action) || (this.busy && action.group === "answer")) return;
    action.run(this, modifiers);
    this.render();
  }

  key(event) {
    const key = keyOf(event);
    if (event.target === this.noteBox) {
      event.stopPropagation();
      if (key === "Enter" && !event.isComposing) this.setNote(this.noteBox.value);
      if (key === "Escape") this.setNote(this.item.note);
      return;
    }
    if (key === "Escape" && !this.help.hidden) return this.toggleHelp();
    const action = this.actions.find(({ keys }) => keys.includes(key));
    const command = (event.ctrlKey || event.metaKey) && !"ZY".includes(key);
    if (!action || command || (key === "Enter" && event.target !== this.root)) return;
    event.preventDefault();
    event.stopPropagation(); // Streamlit has shortcuts of its own on R and C.
    if (!(event.repeat && action.once)) this.run(action, { shift: event.shiftKey, alt: event.altKey });
  }

  /** The word under the pointer, or with Alt the character. */
  unitAt(event) {
    const piece = this.root.getRootNode().elementFromPoint(event.clientX, event.clientY);
    if (!this.line.contains(piece) || !piece.dataset.start) return null;
    const [start, end] = [+piece.dataset.start, +piece.dataset.end];
    const under = ([a, b]) => {
      const range = new Range();
      range.setStart(piece.firstChild, this.spans.text(start, a).length);
      range.setEnd(piece.firstChild, this.spans.text(start, b).length);
      return [...range.getClientRects()].some((box) => box.left <= event.clientX && event.clientX <= box.right);
    };
    const found = event.altKey
      ? this.spans.graphemes.filter(([a, b]) => start <= a && b <= end).find(under)
      : this.spans.words.find(([a, b]) => a <= start && start < b);
    return found && { start: found[0], end: found[1], at: start };
  }

  press(event) {
    const unit = event.button === 0 && this.unitAt(event);
    if (!unit) return;
    event.preventDefault();
    this.focus();
    this.line.setPointerCapture(event.pointerId);
    this.dragging = { first: unit, fine: event.altKey, moved: false };
  }

  drag(event) {
    const unit = this.dragging && this.unitAt(event);
    if (!unit || (!this.dragging.moved && unit.start === this.dragging.first.start)) return;
    this.dragging.moved = true;
    this.spans.select(this.dragging.first);
    this.spans.reach(unit);
    this.render();
  }

  release() {
    if (!this.dragging) return;
    const { first, moved, fine } = this.dragging;
    const { spans } = this;
    this.dragging = null;
    const target = spans.targetAt(first.at);
    const near = spans.nearMisses.find((n) => n.start <= first.at && first.at < n.end);
    if (moved) {
      const { start, end } = spans.selection;
      spans.put(spans.selection, spans.targets.find((t) => t.start < end && start < t.end)?.polarity ?? this.brush);
    } else if (this.splitting) return this.recut("split", first.start);
    else if (target) spans.select(target);
    else if (near && !fine) spans.put(near, near.polarity);
    else spans.put(first, this.brush);
    this.render();
  }

  label(polarity) {
    this.brush = polarity;
    if (this.spans.selection) this.spans.put(this.spans.selection, polarity);
  }

  adopt(rival) {
    this.spans.change(rival.targets, rival.targets[0]);
    this.spans.given = rival.label;
    this.focus();
    this.render();
  }

  send(kind, fields, then) {
    const { author, origin } = this.host.data;
    this.host.outbox.add({ kind, sentence: this.item.id, author, origin, ...fields }, then);
  }

  save(status, targets = this.spans.targets) {
    const { start, drawn, version } = this.item;
    const unchanged = status === "reviewed" && version != null ? !this.spans.changed : null;
    // Polarities follow from the targets. A project's own labels do not, so accepting one gives it.
    const own = !this.labels.every((name) => [...POLARITIES, "mixed"].includes(name));
    const accepted = own && status === "reviewed" && this.labels.includes(this.spans.label?.name);
    const label = accepted ? this.spans.label.name : this.spans.given;
    this.send("answer", { status, drawn, unchanged, label, targets: targets.map((t) => [t.start + start, t.end + start, t.polarity]) });
  }

  answer(status) {
    // Skipping a sentence that has labels only moves on. It must not take them away.
    if (status === "reviewed" || this.item.status !== "reviewed") this.save(status);
    this.host.answered(status === "reviewed" ? this.host.outbox.applied(this.item) : this.item);
  }

  /** A split takes the keyboard's selection, or else the next word clicked. */
  recut(kind, offset = this.spans.current ? null : this.spans.selection?.start) {
    this.splitting = kind === "split" && offset == null && !this.splitting;
    if (this.busy || (kind === "split" && offset == null)) return;
    const reviewed = this.item.status === "reviewed";
    if (this.spans.changed) this.save(reviewed ? "reviewed" : "unreviewed", this.spans.targets.filter((t) => t.sure == null));
    this.busy = true;
    this.send(kind, { offset: this.item.start + offset }, (result) => {
      this.busy = false;
      if (result.sentences) this.host.recut(this.item, result.sentences);
    });
  }

  openNote() {
    this.noteRow.hidden = false;
    this.noteBox.value = this.item.note ?? "";
    this.noteBox.focus();
  }

  setNote(note) {
    if (note !== this.item.note) this.send("flag", { note });
    this.item = { ...this.item, note };
    this.noteRow.hidden = true;
    this.focus();
    this.render();
  }

  toggleHelp() {
    this.help.hidden = !this.help.hidden;
    this.focus();
  }

  render() {
    const { spans } = this;
    const { selection, current } = spans;
    const cuts = [...new Set([...spans.words.flat(), selection?.start, selection?.end])].filter((cut) => cut != null).sort((a, b) => a - b);
    const pieces = (from, to) => {
      const edges = [from, ...cuts.filter((cut) => from < cut && cut < to), to];
      return edges.slice(1).map((end, n) => {
        const start = edges[n];
        const chosen = !current && selection && selection.start <= start && end <= selection.end;
        const text = spans.text(start, end);
        const polar = this.item.polar.find((p) => p.start <= start && start < p.end);
        return el("span", { class: `${text.trim() ? "word" : ""} ${chosen ? "chosen" : ""} ${polar ? `polar ${polar.polarity}` : ""}`, "data-start": text.trim() && `${start}`, "data-end": end }, text);
      });
    };
    const marked = (target, children) => {
      const isSelected = target.start === selection?.start && target.end === selection.end;
      return highlight(target, children, `${spans.targets.includes(target) ? "" : "near"} ${isSelected ? "current" : ""}`);
    };
    this.line.replaceChildren(...withTargets(spans.points.length, [...spans.targets, ...spans.nearMisses], pieces, marked));
    for (const [action, button] of this.buttons) {
      button.hidden = !this.offers(action);
      button.disabled = Boolean(action.needs) && !action.needs(this);
      if (action.polarity) button.setAttribute("aria-pressed", action.polarity === (current?.polarity ?? this.brush));
      if (!action.overall) continue;
      const label = spans.label?.name === action.overall && spans.label;
      button.setAttribute("aria-pressed", Boolean(label));
      button.classList.toggle("suggested", Boolean(label) && !label.given);
      button.dataset.sure = label?.sure == null ? "" : ` ${Math.round(label.sure * 100)}%`;
    }
    const flag = this.item.note == null ? "" : ` ⚑ Flagged${this.item.note && ": "}${this.item.note}`;
    this.hint.textContent = this.describe() + flag;
  }

  describe() {
    const { selection, current } = this.spans;
    if (this.splitting) return "Click the word that should start the second sentence.";
    if (!selection && this.item.pending) return "The model has not read this sentence yet.";
    if (!selection) return "No targets. Accept if that is right, or click the words that are praised or criticised.";
    const quoted = `“${this.spans.text(selection.start, selection.end)}”`;
    return current ? `${quoted}: ${current.polarity}, ${confidenceOf(current)}.` : `${quoted} selected. Choose its polarity.`;
  }
}
