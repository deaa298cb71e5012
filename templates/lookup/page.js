// Reads the form, and shows the answer. All text is set as text, never as markup.

const element = (id) => document.getElementById(id);
const data = JSON.parse(element("data").textContent);
const form = element("ask");
const MISTAKE_DELAY = 700; // ms. On the way to "1,200", "1,2" is no mistake yet.
let mistakeTimer;

// What was typed in a field cannot be read. The message is for the reader.
class Mistake extends Error {
  constructor(field, message) {
    super(message);
    this.field = field;
  }
}

function say(sentence, values = {}) {
  return data.sentences[sentence].replace(/\{(\w+)\}/g, (slot, name) => {
    const value = values[name] ?? slot;
    return typeof value === "number" ? writeNumber(value, data.numbers) : value;
  });
}

function shortened(text) {
  return text.length > 24 ? `${text.slice(0, 23)}…` : text;
}

// The number in a field, or null if it is empty. A doubt about it is added to `notes`.
function readField(id, table, notes) {
  let text = element(id).value.trim();
  if (!text) return null;
  if (table.rule.highest === 100) text = text.replace(/\s*%$/, "");
  const value = readNumber(text, data.numbers, true);
  if (value === null) throw new Mistake(id, say("not_a_number", { text: shortened(text) }));
  if (table.rule.is_whole || id.endsWith("-group")) noteThousands(text, value, notes);
  return value;
}

function noteThousands(text, value, notes) {
  if (!notes.length && mayMeanThousands(text, data.numbers)) {
    notes.push(say("read_as", { text, value }));
  }
}

function readColumn(table, notes) {
  const values = [];
  const doubts = [];
  const lines = element("column").value.split("\n");
  const firstLine = lines.findIndex((line) => line.trim());
  lines.forEach((line, place) => {
    const where = { line: place + 1, text: shortened(line.trim()) };
    if (line.trim().includes("\t")) throw new Mistake("column", say("several_columns", where));
    const hasMore = place === firstLine && lines.slice(place + 1).some((next) => next.trim());
    if (hasMore && /^\s*\p{L}/u.test(line)) {
      notes.push(say("heading", where));
      return;
    }
    for (const text of line.split(/[+;]/).filter((cell) => cell.trim())) {
      // In a list, "420 431" is more likely two numbers than one.
      const value = readNumber(text, data.numbers, false);
      if (value === null) throw new Mistake("column", say("bad_line", where));
      if (table.rule.is_whole) noteThousands(text.trim(), value, doubts);
      values.push(value);
    }
  });
  notes.push(...doubts);
  return values;
}

// The values of a question, each with the size that it is looked up by. Null until all are typed.
function readQuestion(question, table, notes) {
  if (question === "total") {
    const values = readColumn(table, notes);
    return values.length ? values.map((value) => ({ value, size: value })) : null;
  }
  const typed = (question === "gap" ? ["first", "second"] : ["value"]).map((id) => {
    const value = readField(id, table, notes);
    return { value, size: table.rule.needs_group ? readField(`${id}-group`, table, notes) : value };
  });
  return typed.some(({ value, size }) => value === null || size === null) ? null : typed;
}

function countAnswer(table, [figure]) {
  const [low, high] = valueRange(table.rule, figure);
  const use = rowOf(table.rule, figure.size).use;
  const notes = table.rule.is_whole && figure.value < 0 ? [say("negative")] : [];
  const sentence = say("count", { value: figure.value, low, high });
  return { published: figure.value, low, high, sentence, notes, use, headline: say("span", { low, high }) };
}

function gapAnswer(table, [first, second]) {
  const [low, high] = gapRange(table.rule, first, second);
  const isReal = low > 0 || high < 0;
  let ends = [Math.abs(low), Math.abs(high)];
  if (isReal) ends = ends.sort((a, b) => a - b);
  const values = { value: first.value, other: second.value, low: ends[0], high: ends[1] };
  const sentence = say(isReal ? "real" : "not_real", values);
  const headline = say(isReal ? "real_headline" : "not_real_headline");
  const gap = first.value - second.value;
  // A real gap is drawn as it is worded: the larger less the smaller.
  const drawn = isReal ? { published: Math.abs(gap), low: ends[0], high: ends[1] } : { published: gap, low, high };
  return { ...drawn, sentence, notes: [], headline };
}

function totalAnswer(table, figures) {
  const rule = table.rule;
  const [low, high] = totalRange(rule, figures);
  const published = sum(figures.map((figure) => figure.value));
  const notes = [say("rows", { value: figures.length })];
  const hasSmall = rule.clear_from > 0 && figures.some((figure) => figure.size < rule.clear_from);
  if (figures.length > 1 && (hasSmall || !rule.total_is_independent)) notes.push(say("piles_up"));
  if (table.leaves_out_groups) notes.push(say("missing"));
  const sentence = say("total", { value: published, low, high });
  return { published, low, high, sentence, notes, headline: say("span", { low, high }) };
}

function answerTo(question, table, typed) {
  const figures = typed.map(({ value, size }) => figureOf(table.rule, value, size));
  if (figures.includes(null)) {
    const size = typed[figures.indexOf(null)].size;
    const sentence = say(rowOf(table.rule, size) ? "too_few" : "untested", { size });
    return { sentence, notes: [], headline: say("no_range") };
  }
  return { count: countAnswer, gap: gapAnswer, total: totalAnswer }[question](table, figures);
}

// The line always takes in 0, so that the band's width shows how much the error matters.
function draw({ published, low, high }) {
  const drawing = element("drawing");
  const start = Math.min(0, low, published);
  const length = Math.max(0, high, published) - start;
  for (const [name, value] of Object.entries({ zero: 0, low, high, published })) {
    drawing.style.setProperty(`--${name}`, `${(100 * (value - start)) / length}%`);
    element(`${name}-label`).textContent = writeNumber(value, data.numbers);
  }
  const box = (name) => element(`${name}-label`).getBoundingClientRect();
  drawing.style.marginRight = `${box("high").width}px`;
  drawing.style.marginLeft = `${low < 0 ? box("low").width : 12}px`;
  const zero = box("zero");
  const isCovered = ["low", "high"].map(box).some((end) => end.left < zero.right && zero.left < end.right);
  element("zero-label").style.visibility = isCovered ? "hidden" : "";
}

function show(answer, notes) {
  const hasRange = answer?.low !== undefined;
  element("prompt").hidden = Boolean(answer);
  element("headline").textContent = answer?.headline ?? "";
  element("sentence").textContent = answer?.sentence ?? "";
  element("use").textContent = answer?.use ? say(answer.use) : "";
  element("use").className = `rated ${answer?.use ?? ""}`;
  element("notes").replaceChildren();
  for (const note of answer ? [...notes, ...answer.notes] : []) {
    element("notes").appendChild(document.createElement("li")).textContent = note;
  }
  element("drawing").hidden = !hasRange;
  if (hasRange) draw(answer);
}

// Shows the fields and the guide that go with the table and the question, and names the question.
function arrange(table, position) {
  const canAdd = table.rule.can_add && !table.rule.needs_group;
  element("ask-total").disabled = !canAdd;
  if (!canAdd && form.elements.question.value === "total") element("ask-count").checked = true;
  const question = form.elements.question.value;
  for (const part of document.querySelectorAll("[data-question]")) {
    part.hidden = part.dataset.question !== question;
  }
  for (const part of document.querySelectorAll("[data-table]")) {
    part.hidden = Number(part.dataset.table) !== position;
  }
  for (const part of document.querySelectorAll(".group")) part.hidden = !table.rule.needs_group;
  for (const field of form.querySelectorAll("input[type=text], textarea")) {
    field.removeAttribute("aria-invalid");
    // A phone's number pad has no minus sign, and no key for a new line.
    if (field.id !== "column") field.inputMode = table.has_negatives ? "text" : "decimal";
  }
  return question;
}

function update() {
  const position = Number(element("table")?.value ?? 0);
  const table = data.tables[position];
  const question = arrange(table, position);
  clearTimeout(mistakeTimer);
  element("mistake").textContent = "";
  const notes = [];
  try {
    const typed = readQuestion(question, table, notes);
    show(typed && answerTo(question, table, typed), [...notes, ...table.notes.map((note) => say(note))]);
  } catch (mistake) {
    if (!(mistake instanceof Mistake)) throw mistake;
    show(null, []);
    mistakeTimer = setTimeout(() => {
      element(mistake.field).setAttribute("aria-invalid", "true");
      element("mistake").textContent = mistake.message;
    }, MISTAKE_DELAY);
  }
}

// A one-line field would run a pasted column together into one wrong number.
function catchPastedColumn(event) {
  const text = event.clipboardData.getData("text").trim();
  if (event.target.type !== "text" || !/[\n\t]/.test(text)) return;
  event.preventDefault();
  if (element("ask-total").disabled || !text.includes("\n")) {
    event.target.value = text.replace(/[\r\n\t]+/g, "; ");
    update();
    return;
  }
  element("ask-total").checked = true;
  element("column").value = text;
  update();
  element("column").focus();
}

form.addEventListener("input", update);
form.addEventListener("paste", catchPastedColumn);
form.addEventListener("submit", (event) => event.preventDefault());
form.hidden = false;
update();
