// Everything the editor does. The keys, the buttons and the help all come from this list.
// `run` gets the editor and the key's modifiers. `needs` says when its button is enabled.

const onTarget = (editor) => editor.spans.current;
const polarityAction = (polarity, key, label) => ({
  group: "label",
  keys: [key],
  label,
  help: `Make the selection a ${polarity} target`,
  polarity,
  run: (editor) => editor.label(polarity),
});
const edgeAction = (key, label, help, edge, step) => ({
  group: "edit",
  keys: [key],
  label,
  help,
  terse: true,
  needs: onTarget,
  run: (editor, { shift, alt }) => editor.spans.moveEdge(edge, step, shift || alt),
});
const moveAction = (key, help, step) => ({
  keys: [key],
  help,
  run: (editor, { shift, alt }) => editor.spans.move(step * editor.direction(), { fine: alt, extend: shift }),
});

/** One for each of the project's sentence labels. */
const labelActions = (labels) => labels.map((name, n) => ({
  group: "whole",
  keys: ["4567890"[n]],
  label: name,
  help: `Call the whole sentence ${name}`,
  overall: name,
  run: (editor) => editor.spans.name(name),
}));

const ACTIONS = [
  polarityAction("positive", "1", "Positive"),
  polarityAction("negative", "2", "Negative"),
  polarityAction("neutral", "3", "Neutral"),
  { group: "label", keys: ["Delete", "Backspace", "X"], label: "Remove", help: "Remove the target", needs: onTarget, run: (e) => e.spans.remove() },
  edgeAction("Q", "⇤", "Extend the start", "start", -1),
  edgeAction("W", "↦", "Shrink the start", "start", 1),
  edgeAction("E", "↤", "Shrink the end", "end", -1),
  edgeAction("R", "⇥", "Extend the end", "end", 1),
  { group: "edit", keys: ["Z"], label: "↶", help: "Undo", terse: true, needs: (e) => e.spans.past.length, run: (e, { shift }) => (shift ? e.spans.redo() : e.spans.undo()) },
  { group: "edit", keys: ["Y"], label: "↷", help: "Redo", terse: true, needs: (e) => e.spans.future.length, run: (e) => e.spans.redo() },
  moveAction("ArrowLeft", "Move left. Shift selects more, Alt goes by character", -1),
  moveAction("ArrowRight", "Move right. Shift selects more, Alt goes by character", 1),
  { keys: ["ArrowUp"], help: "Previous target", run: (e) => e.spans.nextTarget(-1) },
  { keys: ["ArrowDown"], help: "Next target", run: (e) => e.spans.nextTarget(1) },
  { group: "answer", keys: ["Enter"], label: "Accept", help: "Accept the sentence as it is shown", once: true, primary: true, run: (e) => e.answer("reviewed") },
  { group: "answer", keys: ["S"], label: "Skip", help: "Skip the sentence", once: true, only: "queue", run: (e) => e.answer("skipped") },
  { group: "answer", keys: ["B"], label: "Back", help: "Go back to the last answer", only: "queue", needs: (e) => e.host.canGoBack(), run: (e) => e.host.back() },
  { group: "answer", keys: ["Escape"], label: "Cancel", help: "Close without saving", only: "list", run: (e) => e.host.close() },
  { group: "more", keys: ["F"], label: "Flag", help: "Flag the sentence and leave a note", run: (e) => e.openNote() },
  { group: "more", keys: ["M"], label: "Merge", help: "Merge with the next sentence", once: true, run: (e) => e.recut("merge") },
  { group: "more", keys: ["C"], label: "Split", help: "Start a new sentence at the selection", once: true, run: (e) => e.recut("split") },
  { group: "more", keys: ["H"], label: "History", help: "Show every edit of the sentence", only: "list", run: (e) => e.host.request("history", e.item.id) },
  { group: "more", keys: ["?"], label: "Keys", help: "Show or hide this list", run: (e) => e.toggleHelp() },
];

const KEY_NAMES = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", Escape: "Esc", Delete: "Del" };
const keyName = (key) => KEY_NAMES[key] ?? key;

/** The key as ACTIONS names it. On a keyboard without Latin letters, its place decides. */
function keyOf(event) {
  if (/^(Digit|Numpad)\d$/.test(event.code) && event.key !== "?") return event.code.at(-1);
  if (event.key.length > 1) return event.key;
  return /[ -~]/.test(event.key) ? event.key.toUpperCase() : event.code.replace("Key", "");
}
