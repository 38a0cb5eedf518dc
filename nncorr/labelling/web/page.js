// The page as a whole: what the buttons and keys do.

const DOUBLE_TAP_MS = 400;
const undoSteps = [];
let current;
/** The current sentence's marks when it was shown. */
let marksAtFirst;

function show(sentence, { scroll = true } = {}) {
  if (sentence) {
    current = sentence;
    marksAtFirst = current.label.marks;
    storage.set(POSITION_KEY, current.text);
    buildEditor();
    draw();
    list.scrollTop = current.row.offsetTop - list.clientHeight / 3;
  }
  if (sentence && scroll) {
    document.querySelector("main").scrollTop = 0;
    window.scrollTo(0, 0);
    editor.children[cursor].scrollIntoView({ block: "nearest" });
  }
  editor.focus({ preventScroll: true });
}

function draw() {
  drawEditor();
  drawProposals();
  drawOffer();
  drawList();
  const { state } = current.label;
  const confirmed = inState("confirmed").length, skipped = inState("skipped").length, total = sentences.length;
  const finished = confirmed + skipped === total;
  Object.assign(document.querySelector("progress"), { max: total, value: confirmed + skipped });
  document.querySelector("main").className = `card ${state}`;
  byId("count").replaceChildren(say(
    `${confirmed} of ${total} confirmed` + (skipped ? `, ${skipped} skipped` : ""),
    `共 ${total} 句，已确认 ${confirmed} 句` + (skipped ? `，跳过 ${skipped} 句` : "")
  ));
  byId("position").replaceChildren(say(`Sentence ${current.number}`, `第 ${current.number} 句`));
  byId("status").replaceChildren(
    say(...STATES[state]), finished ? say(". All done: now save.", "。全部完成，请保存。") : ""
  );
  byId("save").classList.toggle("primary", finished);
  byId("warning").hidden = !storage.failed;
  const disabled = {
    undo: !undoSteps.length, previous: !neighbour(-1), next: !neighbour(1), reopen: isOpen(current),
    skip: state === "skipped", confirm: state === "skipped",
  };
  for (const [id, off] of Object.entries(disabled)) byId(id).disabled = off;
}

/** Show a message until the next change. Each argument is a paragraph, as a list of its parts. */
function tell(...paragraphs) {
  const close = make("button", { className: "close", onclick: () => tell() }, say("Close", "关闭"));
  byId("message").replaceChildren(...(paragraphs.length ? [close] : []), ...paragraphs.map((parts) => make("p", {}, ...parts)));
}

/** Give sentences new labels, as one step that can be undone. */
function change(pairs) {
  const real = pairs.filter(([{ label }, other]) => label.marks !== other.marks || label.state !== other.state);
  if (real.length) {
    undoSteps.push({ shown: current, gap: cursor, pairs: real.map(([sentence]) => [sentence, sentence.label]) });
    real.forEach((pair) => store(...pair));
    unsaved = true;
    tell();
  }
  draw();
}

function undo() {
  if (!undoSteps.length) return;
  const { shown, gap, pairs } = undoSteps.pop();
  pairs.forEach((pair) => store(...pair));
  unsaved = true;
  tell();
  if (shown === current) {
    draw();
  } else {
    correction = null;
    show(shown);
  }
  cursor = gap;
  drawEditor();
}

function correct(marks) {
  if (marks === current.label.marks) return;
  noteCorrection(current, marksAtFirst);
  change([[current, openLabel(current, marks)]]);
}

function neighbour(step) {
  const side = step > 0 ? sentences.slice(current.number) : sentences.slice(0, current.number - 1).reverse();
  return side.find(isListed);
}

function nextOpen() {
  const waiting = sentences.filter((sentence) => isOpen(sentence) && isListed(sentence));
  return waiting.find(({ number }) => number > current.number) ?? waiting[0];
}

/** Confirm or skip, and go on. A skipped sentence must be reopened or edited before it can be confirmed. */
function settle(state) {
  if (current.label.state !== "skipped") change([[current, { marks: current.label.marks, state }]]);
  show(nextOpen() ?? neighbour(1));
}

const actions = {
  save,
  undo,
  open: () => byId("file").click(),
  confirm: () => settle("confirmed"),
  skip: () => settle("skipped"),
  reopen: () => change([[current, openLabel(current, current.label.marks)]]),
  previous: () => show(neighbour(-1)),
  next: () => show(neighbour(1)),
  apply: applyOffer,
  decline: declineOffer,
  language: () => show(current),
  others: () => {
    merge(recordsOfOtherPages());
    drawOthers();
  },
};

// The second half of a double click would settle a sentence that nobody has read. Not every phone counts taps.
const ONCE = new Set(["confirm", "skip", "save", "apply"]);
let lastTap = {}, doubleTap = false;
document.onpointerdown = ({ pointerType, target, timeStamp }) => {
  const button = target.closest("button");
  doubleTap = pointerType === "touch" && button === lastTap.button && timeStamp - lastTap.timeStamp < DOUBLE_TAP_MS;
  lastTap = { button, timeStamp };
};
for (const [id, action] of Object.entries(actions)) {
  byId(id).addEventListener("click", ({ detail }) => {
    if (!(ONCE.has(id) && (detail > 1 || (detail && doubleTap)))) action();
    editor.focus({ preventScroll: true });
  });
}

// Only the keys that move may be held down.
const movingKeys = {
  arrowleft: () => moveAmong(editableGaps(), -1),
  arrowright: () => moveAmong(editableGaps(), 1),
  arrowup: actions.previous,
  arrowdown: actions.next,
  d: (event) => moveAmong(doubtfulGaps(), event.shiftKey ? -1 : 1),
  z: (event) => event.shiftKey || undo(),
};
const keys = {
  ...movingKeys,
  space: () => toggle(cursor),
  enter: actions.confirm,
  x: actions.skip,
  u: actions.reopen,
  a: applyOffer,
  p: () => takeProposals(current.proposals ?? []),
  f: () => byId("search").select(),
  s: save,
};

/** An input method reports "Process" or a full-width letter for a key, so there its place on the keyboard counts. */
function keyName({ key, code }) {
  const plain = /^([a-z]|Enter|Arrow\w+)$/i.test(key);
  return (key === " " ? "space" : plain ? key : code.replace(/^(Key|Numpad)/, "")).toLowerCase();
}

document.onkeydown = (event) => {
  const name = keyName(event), command = event.ctrlKey || event.metaKey;
  const forBrowser = event.altKey || (command && name !== "z" && name !== "s");
  const forSearch = event.target === byId("search") && !(command && name === "s");
  const forControl = (name === "space" && event.target.matches("button, input")) || (name === "enter" && event.target.matches("button"));
  if (!keys[name] || forBrowser || forSearch || forControl) return;
  event.preventDefault();
  editor.focus({ preventScroll: true });
  if (!event.repeat || movingKeys[name]) keys[name](event);
};

window.onstorage = ({ key }) => {
  const sentence = sentences.find(({ text }) => storageKey(text) === key);
  if (sentence) recall(sentence);
  if (key === ADDED_KEY) includeAdopted();
  if (sentence || key === ADDED_KEY) draw();
};

loadSentences();
show(sentenceByText.get(storage.get(POSITION_KEY)) ?? sentences.find(isOpen) ?? sentences[0]);
drawOthers();
