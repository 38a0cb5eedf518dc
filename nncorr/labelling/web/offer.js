// Changes that the page proposes: a correction repeated at other places, and the findings of an audit.
//
// A patch gives the units from `first` on the `marks` of the gaps before, between and after them.

const MOST_PLACES = 100;
const CONTEXT = 6;
/** The corrected sentence, its marks before the correction, and the places that were turned down. */
let correction = null;
let offered = [];

function patched(marks, patch) {
  return withMarks(marks, patch.first - 1, patch.marks);
}

/** The stretches, as first and last unit, that are cut differently and have a boundary at each end in both. */
function changedStretches(before, after) {
  const stretches = [];
  let first = 0;
  for (let gap = 0; gap <= after.length; gap++) {
    if (before[gap] === JOIN || after[gap] === JOIN) continue;
    if (before.slice(first, gap) !== after.slice(first, gap)) stretches.push([first, gap]);
    first = gap + 1;
  }
  return stretches;
}

/** What a correction says: how each changed stretch is cut, and that each long word in it is a word. */
function lessons({ sentence, before }) {
  const { units, label: { marks } } = sentence;
  const lesson = (first, last) => ({ units: units.slice(first, last + 1), marks: SPLIT + marks.slice(first, last) + SPLIT });
  return changedStretches(before, marks).flatMap(([first, last]) => {
    const words = [...marks.slice(first, last).matchAll(/-+/g)];
    return [lesson(first, last), ...words.map(({ index, 0: run }) => lesson(first + index, first + index + run.length))];
  });
}

/** The places in open sentences that the correction would change. None overlaps another. */
function otherPlaces() {
  const taught = lessons(correction);
  return sentences.filter(isOpen).flatMap((sentence) => {
    const places = [];
    for (const { units, marks } of taught) {
      if (!sentence.text.includes(units.join(""))) continue;
      sentence.units.forEach((_, first) => {
        const last = first + units.length - 1;
        const matches = units.every((unit, index) => unit === sentence.units[first + index]);
        if (!matches || sentence.marks.slice(first, last).includes(SPACE)) return;
        if (places.some((other) => other.first <= last && first <= other.last)) return;
        places.push({ sentence, first, last, marks, id: `${sentence.number}/${first}` });
      });
    }
    const { marks } = sentence.label;
    return places.filter((place) => patched(marks, place) !== marks && !correction.declined.has(place.id));
  });
}

/** The words around a patch, as they are and as they would be. */
function preview({ units }, before, patch) {
  const after = patched(before, patch);
  const stretches = changedStretches(before, after);
  const [first, last] = [stretches[0][0], stretches[stretches.length - 1][1]];
  const blocks = (marks, className) => {
    const words = wordsOf(units.slice(first, last + 1), marks.slice(first, last));
    return make("span", { className }, ...words.map((word) => make("bdi", {}, word)));
  };
  const context = (start, end) => make("span", { className: "muted" }, units.slice(Math.max(start, 0), end).join(""));
  return make(
    "span", { className: "change", lang: "zh" },
    context(first - CONTEXT, first), blocks(before, "before"), " → ", blocks(after, "after"),
    context(last + 1, last + 1 + CONTEXT)
  );
}

function drawOffer() {
  const places = correction ? otherPlaces() : [];
  offered = places.slice(0, MOST_PLACES);
  byId("offer").hidden = !places.length;
  byId("offer-title").replaceChildren(
    say(`The same correction fits ${counted(places.length, "other place")}.`, `另有 ${places.length} 处可以同样修改。`)
  );
  byId("places").replaceChildren(...offered.map((place) => {
    const { unticked } = correction;
    const onchange = () => unticked.delete(place.id) || unticked.add(place.id);
    const box = make("input", { type: "checkbox", checked: !unticked.has(place.id), onchange });
    return make("label", {}, box, " ", preview(place.sentence, place.sentence.label.marks, place));
  }));
}

function noteCorrection(sentence, before) {
  correction = { sentence, before, unticked: new Set(), declined: new Set() };
}

function applyOffer() {
  if (!offered.length) return;
  const places = offered.filter(({ id }) => !correction.unticked.has(id));
  correction.declined = new Set(correction.unticked);
  const labels = new Map();
  for (const place of places) {
    const { marks } = labels.get(place.sentence) ?? place.sentence.label;
    labels.set(place.sentence, openLabel(place.sentence, patched(marks, place)));
  }
  change([...labels]);
  tell([
    say(
      `Corrected ${counted(places.length, "place")}. Those sentences still need confirming. Undo takes it back.`,
      `已修改 ${places.length} 处，这些句子仍需确认。点“撤销”可以恢复。`
    ),
  ]);
}

function declineOffer() {
  correction = null;
  draw();
}

function takeProposals(proposals) {
  correct(proposals.reduce(patched, current.label.marks));
}

function drawProposals() {
  const { marks } = current.label;
  byId("proposals").replaceChildren(...(current.proposals ?? []).map((proposal) => {
    const taken = patched(marks, proposal) === marks;
    const onclick = () => {
      takeProposals([proposal]);
      editor.focus({ preventScroll: true });
    };
    const change = patched(current.marks, proposal) === current.marks ? [] : [preview(current, current.marks, proposal)];
    return make(
      "div", {},
      make("div", { className: "bar" }, ...change,
        make("button", { onclick, disabled: taken }, taken ? say("Taken", "已采纳") : say("Take it", "采纳"))),
      make("p", { className: "muted" }, `${proposal.place}: `, say(...proposal.reason))
    );
  }));
}
