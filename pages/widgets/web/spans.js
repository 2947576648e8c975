const POLARITIES = ["positive", "negative", "neutral"];

/** A sentence's targets, its label and the selection, with undo. Offsets are code points, end exclusive. */
class Spans {
  constructor(item) {
    this.points = [...item.text];
    this.words = item.words;
    this.graphemes = [];
    let at = 0;
    for (const { segment } of new Intl.Segmenter().segment(item.text)) {
      const end = at + [...segment].length;
      if (segment.trim()) this.graphemes.push([at, end]);
      at = end;
    }
    this.near = item.near;
    this.targets = item.targets;
    this.suggested = item.label;
    this.given = item.label?.given ? item.label.name : null;
    this.original = this.signature();
    this.past = [];
    this.future = [];
    this.selection = null;
    this.select(this.targets[0]);
  }

  text = (start, end) => this.points.slice(start, end).join("");
  units = (fine) => (fine ? this.graphemes : this.words);
  signature = () => JSON.stringify([this.given, this.targets.map((t) => [t.start, t.end, t.polarity])]);
  targetAt = (at) => this.targets.find((t) => t.start <= at && at < t.end);

  get changed() {
    return this.signature() !== this.original;
  }

  /** The target that the selection is exactly on. */
  get current() {
    return this.targets.find((t) => t.start === this.selection?.start && t.end === this.selection.end);
  }

  /** The sentence's label. Until a person gives one, a polarity follows the targets they change. */
  get label() {
    if (this.given) return { name: this.given, sure: null, given: true };
    const polar = new Set(this.targets.map((t) => t.polarity).filter((polarity) => polarity !== "neutral"));
    const implied = polar.size > 1 ? "mixed" : [...polar][0];
    const follows = this.changed && implied && implied !== this.suggested?.name && POLARITIES.includes(this.suggested?.name);
    return follows ? { name: implied, sure: null } : this.suggested;
  }

  name(label) {
    this.change(this.targets, this.selection);
    this.given = label;
  }

  get nearMisses() {
    return this.near.filter((n) => !this.targets.some((t) => t.start < n.end && n.start < t.end));
  }

  select(span, anchor = span) {
    this.selection = span ? { start: span.start, end: span.end } : null;
    this.anchor = anchor;
  }

  /** Select everything from the anchor to this span. */
  reach(span) {
    const { start, end } = this.anchor;
    this.select({ start: Math.min(start, span.start), end: Math.max(end, span.end) }, this.anchor);
    this.head = span;
  }

  /** The unit just after (step 1) or just before (step -1) an offset. */
  unitBeside(offset, step, fine) {
    const units = this.units(fine);
    const found = step > 0 ? units.find((u) => u[1] > offset) : units.findLast((u) => u[0] < offset);
    return found && { start: found[0], end: found[1] };
  }

  move(step, { fine, extend }) {
    const from = extend && this.selection && this.head ? this.head : this.selection;
    const edge = from ? from[step > 0 ? "end" : "start"] : step > 0 ? 0 : this.points.length;
    const unit = this.unitBeside(edge, step, fine);
    if (!unit) return;
    if (extend && this.selection) return this.reach(unit);
    const whole = [...this.targets, ...this.nearMisses].find((t) => t.start < unit.end && unit.start < t.end);
    this.select((!fine && whole) || unit);
    this.head = null;
  }

  nextTarget(step) {
    const all = step > 0 ? this.targets : this.targets.toReversed();
    const beyond = (t) => this.selection && (t.start - this.selection.start) * step > 0;
    this.select(all.find(beyond) ?? all[0] ?? this.selection);
    this.head = null;
  }

  change(targets, selected) {
    this.past.push([this.targets, this.selection, this.given]);
    this.future = [];
    this.targets = targets.toSorted((a, b) => a.start - b.start);
    this.select(selected);
    this.head = null;
  }

  /** Make a target, in place of whatever it overlaps. */
  put({ start, end }, polarity) {
    const target = { start, end, polarity, sure: null };
    this.change([...this.targets.filter((t) => t.end <= start || end <= t.start), target], target);
  }

  remove() {
    const { start, end } = this.selection ?? {};
    const kept = this.targets.filter((t) => !(t.start < end && start < t.end));
    if (kept.length === this.targets.length) return;
    this.change(kept, kept.find((t) => t.start >= end) ?? kept.at(-1));
  }

  /** Move the current target's `start` or `end` by a unit. It stops at a neighbouring target. */
  moveEdge(edge, step, fine) {
    const target = this.current;
    if (!target) return;
    const edges = this.units(fine).map((unit) => unit[edge === "start" ? 0 : 1]);
    const offset = step > 0 ? edges.find((e) => e > target[edge]) : edges.findLast((e) => e < target[edge]);
    const moved = { ...target, [edge]: offset };
    const collides = this.targets.some((t) => t !== target && t.start < moved.end && moved.start < t.end);
    if (moved.start < moved.end && !collides) this.put(moved, target.polarity);
  }

  undo = () => this.travel(this.past, this.future);
  redo = () => this.travel(this.future, this.past);

  travel(from, to) {
    if (!from.length) return;
    to.push([this.targets, this.selection, this.given]);
    const [targets, selection, given] = from.pop();
    this.given = given;
    this.targets = targets;
    this.select(selection);
  }
}
