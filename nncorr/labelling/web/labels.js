// The sentences and their labels, and how they are kept in the browser.
//
// A sentence has `text`, `units` (its grapheme clusters, without whitespace) and `marks`, one for the gap after
// each unit but the last. Its `label` holds the user's own marks, and a state.

const SPLIT = "|", JOIN = "-", SPACE = "_";
const STATES = {
  untouched: ["Untouched", "未处理"],
  edited: ["Edited", "已修改"],
  confirmed: ["Confirmed", "已确认"],
  skipped: ["Skipped", "已跳过"],
};

const sentences = [];
const sentenceByText = new Map();
/** On a page from `nncorr audit`, each text's words in the corpus. */
const audited = data.corpus && new Map(data.corpus.map(({ text, words }) => [text, words]));
// A page made again with more sentences starts with the same one.
const POSITION_KEY = `nncorr/position/${storageKey(data.sentences[0].text)}`;
const ADDED_KEY = `nncorr/added/${storageKey(data.sentences[0].text)}`;

/** One key a sentence, so that pages and tabs share their work. A label under audit must be confirmed afresh. */
function storageKey(text) {
  return audited ? `nncorr/audit/${audited.get(text)?.join(" ")}/${text}` : `nncorr/sentence/${text}`;
}

function isOpen({ label }) {
  return label.state === "untouched" || label.state === "edited";
}

function inState(state) {
  return sentences.filter(({ label }) => label.state === state);
}

/** The label of a sentence that has these marks and is neither confirmed nor skipped. */
function openLabel(sentence, marks) {
  return { marks, state: marks === sentence.marks ? "untouched" : "edited" };
}

function wordsOf(units, marks) {
  const words = [];
  units.forEach((unit, index) => words.push((marks[index - 1] === JOIN ? words.pop() : "") + unit));
  return words;
}

function marksOf({ units, marks }, words) {
  let end = 0, offset = 0;
  const ends = new Set(words.map((word) => (end += word.length)));
  return Array.from(marks, (mark, gap) => {
    offset += units[gap].length;
    return mark === SPACE ? SPACE : ends.has(offset) ? SPLIT : JOIN;
  }).join("");
}

/** The marks with others put in from gap `first` on. Whitespace stays, and gaps beyond the ends are ignored. */
function withMarks(marks, first, others) {
  return Array.from(marks, (mark, gap) => (mark === SPACE ? mark : others[gap - first] ?? mark)).join("");
}

/** A sentence that the page wasn't made with. */
function sentenceOf({ text, words }) {
  const clusters = Intl.Segmenter && new Intl.Segmenter();
  const unitsOf = (word) => (clusters ? Array.from(clusters.segment(word), (part) => part.segment) : [...word]);
  const units = [];
  let marks = "", end = 0;
  for (const word of words) {
    const start = text.indexOf(word, end);
    const inner = unitsOf(word);
    marks += (!units.length ? "" : start > end ? SPACE : SPLIT) + JOIN.repeat(inner.length - 1);
    for (const unit of inner) units.push(unit);
    end = start + word.length;
  }
  return { text, units, marks, doubts: {} };
}

function include(item) {
  if (sentenceByText.has(item.text)) return;
  const sentence = { ...item, number: sentences.length + 1 };
  sentences.push(sentence);
  sentenceByText.set(sentence.text, sentence);
  recall(sentence);
}

/** Add the sentences of these records to the page, for good. */
function adopt(records) {
  const fresh = records.filter(({ text }) => !sentenceByText.has(text));
  if (!fresh.length) return;
  fresh.forEach((record) => include(sentenceOf(record)));
  storage.set(ADDED_KEY, [...(storage.get(ADDED_KEY) ?? []), ...fresh.map(({ text, words }) => ({ text, words }))]);
}

function includeAdopted() {
  for (const record of storage.get(ADDED_KEY) ?? []) {
    if (!audited || audited.has(record.text)) include(sentenceOf(record));
  }
}

function recall(sentence) {
  const stored = storage.get(storageKey(sentence.text));
  const worked = stored && stored.state !== "untouched";
  sentence.label = worked
    ? { marks: marksOf(sentence, stored.words), state: stored.state }
    : openLabel(sentence, sentence.marks);
}

function recordOf({ text, units, label }) {
  return { text, words: wordsOf(units, label.marks), state: label.state };
}

function store(sentence, label) {
  sentence.label = label;
  storage.set(storageKey(sentence.text), recordOf(sentence));
}

/** What was confirmed in this browser on other labelling pages. */
function recordsOfOtherPages() {
  const keys = audited ? [] : storage.keys().filter((key) => key.startsWith(storageKey("")));
  return keys
    .map((key) => storage.get(key))
    .filter((record) => record?.state === "confirmed" && !sentenceByText.has(record.text));
}

/** The work on a page from nncorr 0.1, which stored marks under the page's key and the sentence's index. */
function recordsOfEarlierPage(page) {
  return page.sentences.flatMap(({ text, units, marks }, index) => {
    const stored = storage.get(`nncorr/${page.key}/${index}`);
    if (!stored || (!stored.confirmed && stored.marks === marks)) return [];
    return { text, words: wordsOf(units, stored.marks), state: stored.confirmed ? "confirmed" : "edited" };
  });
}

function loadSentences() {
  const earlier = audited ? [] : [data, ...data.earlier].flatMap(recordsOfEarlierPage);
  for (const record of earlier) {
    if (!storage.get(storageKey(record.text))) storage.set(storageKey(record.text), record);
  }
  data.sentences.forEach(include);
  includeAdopted();
  adopt(earlier);
}
