// Reads and writes numbers as people do in the page's language. `style` holds its conventions.

const LARGEST_VALUE = 1e15;

// The number in a text, or null. Only complete groups of digits count, so that where a point
// groups thousands, "1.200" is twelve hundred and "1.2" is no number.
function readNumber(text, style, spacesMayGroup) {
  const group = style.group.normalize("NFKC");
  let rest = text.normalize("NFKC").trim().replace(/^[−–]/, "-").replace(/'/g, "’");
  if (spacesMayGroup) rest = rest.replace(/ /g, group);
  const sign = rest.startsWith("-") ? -1 : 1;
  const [whole, fraction = "", ...more] = rest.replace(/^[+-]/, "").split(style.decimal);
  const groups = whole.split(group);
  const digits = groups.join("");
  if (more.length || !/^\d+$/.test(digits + fraction)) return null;
  if (groups.length > 1 && (digits[0] === "0" || grouped(digits, style).join() !== groups.join())) {
    return null;
  }
  const value = Number(`0${digits}.${fraction}0`);
  return value <= LARGEST_VALUE ? sign * value : null;
}

// Whether a number such as "1.200" in English may have been meant as thousands.
function mayMeanThousands(text, style) {
  const [whole, fraction] = text.trim().split(style.decimal);
  return /^-?[1-9]\d{0,2}$/.test(whole) && /^\d{3}$/.test(fraction ?? "");
}

function grouped(digits, style) {
  const groups = [];
  let size = style.grouping[0];
  while (digits.length > size) {
    groups.unshift(digits.slice(-size));
    digits = digits.slice(0, -size);
    size = style.grouping[1];
  }
  return [digits, ...groups];
}

function writeNumber(value, style) {
  const plain = Math.abs(withoutFloatNoise(value)).toLocaleString("en", {
    useGrouping: false,
    maximumSignificantDigits: 21,
  });
  const [whole, fraction] = plain.split(".");
  const sign = value < 0 ? "−" : "";
  return sign + grouped(whole, style).join(style.group) + (fraction ? style.decimal + fraction : "");
}
