// The arithmetic of reporter/narrative/ranges.py, which explains it. A test holds the two together.
"use strict";

const ZERO_SHORTFALL = 1 / 3;

function roundFloatNoise(value) {
  return Number(value.toPrecision(12));
}

function withoutFloatNoise(value) {
  return Number.isInteger(value) ? value : roundFloatNoise(value);
}

// Carries what each addition rounds away, so that 0.1 + 0.2 - 0.3 comes out as in Python.
function sum(values) {
  let total = 0;
  let carried = 0;
  for (const value of values) {
    const next = total + value;
    carried += Math.abs(total) >= Math.abs(value) ? total - next + value : value - next + total;
    total = next;
  }
  return total + carried;
}

function rowOf(rule, size) {
  if (!rule.is_whole && !rule.needs_group) size = Math.abs(size);
  return rule.rows.find((row) => (row.low === null || row.low <= size) && size < row.high);
}

function figureOf(rule, value, size) {
  const row = rowOf(rule, size);
  if (!row || row.margin === null) return null;
  return { value, size, margin: row.margin, excess: Math.max(value * row.shortfall - row.margin, 0) };
}

function possible(rule, value) {
  return Math.min(Math.max(value, rule.lowest ?? -Infinity), rule.highest ?? Infinity);
}

function roundedUp(rule, margin, parts) {
  if (!margin) return 0;
  let unit = 10 ** Math.floor(Math.log10(roundFloatNoise(margin))) / parts;
  if (rule.is_whole) unit = Math.max(unit, 1);
  return roundFloatNoise(unit * Math.ceil(roundFloatNoise(margin / unit)));
}

function outwards(rule, low, high) {
  [low, high] = [withoutFloatNoise(low), withoutFloatNoise(high)];
  return rule.is_whole ? [Math.floor(low), Math.ceil(high)] : [low, high];
}

function valueRange(rule, figure) {
  const nearest = possible(rule, figure.value);
  const low = Math.min(figure.value, nearest) - figure.margin;
  const high = Math.max(figure.value, nearest) + figure.margin + figure.excess;
  return outwards(rule, possible(rule, low), possible(rule, high));
}

function gapRange(rule, first, second) {
  const combined = rule.gap_is_independent
    ? Math.hypot(first.margin, second.margin)
    : first.margin + second.margin;
  const margin = roundedUp(rule, combined, 2);
  const gap = first.value - second.value;
  const excess = first.excess - second.excess;
  return outwards(rule, gap - margin + Math.min(excess, 0), gap + margin + Math.max(excess, 0));
}

function independentReach(rule, figures) {
  let [clearSquares, smallSquares, piledUp, lost] = [0, 0, 0, 0];
  for (const figure of figures) {
    if (!rule.clear_from || figure.size >= rule.clear_from) {
      clearSquares += figure.margin ** 2;
      continue;
    }
    smallSquares += figure.margin ** 2;
    piledUp += rule.is_whole ? Math.min(figure.margin, Math.max(figure.value, 0)) : figure.margin;
    if (figure.size < ZERO_SHORTFALL * figure.margin) lost += ZERO_SHORTFALL * figure.margin;
  }
  return [Math.sqrt(clearSquares) + piledUp, Math.sqrt(clearSquares + smallSquares) + lost];
}

function totalRange(rule, figures) {
  if (figures.length === 1) return valueRange(rule, figures[0]);
  const margins = sum(figures.map((figure) => figure.margin));
  const [below, above] = rule.total_is_independent
    ? independentReach(rule, figures)
    : [margins, margins + sum(figures.map((figure) => figure.excess))];
  const total = sum(figures.map((figure) => figure.value));
  const low = total - roundedUp(rule, below, 10);
  const high = possible(rule, total) + roundedUp(rule, above, 10);
  return outwards(rule, possible(rule, low), high);
}
