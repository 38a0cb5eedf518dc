// The sentence on show: drawing it, and editing it by pointer and by key.

const editor = byId("editor");
/** A press that moves fewer pixels than this is a click. */
const LEAST_DRAG = 14;
let cursor = 0;
let press = null;

function buildEditor() {
  const { units, marks, doubts } = current;
  editor.replaceChildren();
  units.forEach((unit, gap) => {
    const cell = editor.appendChild(make("span", { className: "cell" }, make("span", { className: "unit" }, unit)));
    if (gap === marks.length) return;
    const element = cell.appendChild(make("span", { className: "gap" }));
    if (marks[gap] === SPACE) {
      element.classList.add("space");
      element.title = pick("A space in the text is always a boundary", "原文中的空格始终是词的边界");
    } else if (gap in doubts) {
      element.classList.add("doubt");
      element.title = pick(`The model gives a boundary here ${doubts[gap]}%`, `模型认为此处应切开的概率为 ${doubts[gap]}%`);
    }
  });
  cursor = doubtfulGaps()[0] ?? editableGaps()[0] ?? 0;
}

function drawEditor() {
  const { marks } = current.label;
  [...editor.children].forEach((cell, gap) => {
    cell.classList.toggle("starts", marks[gap - 1] !== JOIN);
    cell.classList.toggle("ends", marks[gap] !== JOIN);
    cell.querySelector(".gap")?.classList.toggle("cursor", gap === cursor);
  });
}

function editableGaps() {
  return [...current.marks].flatMap((mark, gap) => (mark === SPACE ? [] : gap));
}

function doubtfulGaps() {
  return Object.keys(current.doubts).map(Number);
}

function moveAmong(gaps, step) {
  if (step < 0) gaps.reverse();
  cursor = gaps.find((gap) => (gap - cursor) * step > 0) ?? gaps[0] ?? cursor;
  drawEditor();
  editor.children[cursor].scrollIntoView({ block: "nearest" });
}

function toggle(gap) {
  const { marks } = current.label;
  if (marks[gap] !== JOIN && marks[gap] !== SPLIT) return;
  cursor = gap;
  correct(withMarks(marks, gap, marks[gap] === JOIN ? SPLIT : JOIN));
}

function makeWord([first, last]) {
  correct(withMarks(current.label.marks, first - 1, SPLIT + JOIN.repeat(last - first) + SPLIT));
}

/** Where the pointer is. `place` is n over unit n and n + 0.5 over its gap; `gap` is the nearest one. */
function locate({ clientX: x, clientY: y }) {
  const cell = document.elementFromPoint(x, y)?.closest(".cell");
  if (!cell) return null;
  const index = [...editor.children].indexOf(cell);
  const { left, right } = cell.firstChild.getBoundingClientRect();
  return { x, y, place: x > right ? index + 0.5 : index, gap: x < (left + right) / 2 ? index - 1 : index };
}

/** The first and last unit that the press has been dragged over, or null while it is still a click. */
function draggedUnits() {
  const { start, end } = press;
  const first = Math.ceil(Math.min(start.place, end.place)), last = Math.floor(Math.max(start.place, end.place));
  return first <= last && Math.hypot(end.x - start.x, end.y - start.y) >= LEAST_DRAG ? [first, last] : null;
}

function drawPointer(spot) {
  const [first, last] = (press && draggedUnits()) ?? [];
  [...editor.children].forEach((cell, index) => {
    cell.classList.toggle("dragged", first <= index && index <= last);
    cell.querySelector(".gap:not(.space)")?.classList.toggle("hover", !press && index === spot?.gap);
  });
}

function endPress() {
  press = null;
  drawPointer(null);
}

editor.onpointerdown = (event) => {
  const spot = event.button === 0 && locate(event);
  if (!spot) return;
  press = { start: spot, end: spot };
  editor.setPointerCapture(event.pointerId);
};
editor.onpointermove = (event) => {
  const spot = locate(event);
  if (press && spot) press.end = spot;
  drawPointer(spot);
};
editor.onpointerup = () => {
  if (!press) return;
  const units = draggedUnits(), { gap } = press.start;
  endPress();
  if (units) makeWord(units);
  else toggle(gap);
};
editor.onpointercancel = endPress;
editor.onpointerleave = () => drawPointer(null);
