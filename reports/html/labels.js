/* Figures as people read them, rounded as reports/label.c rounds them. */

/**
 * @param {number} value
 * @param {number} [digits] Significant ones.
 */
function amountLabel(value, digits = 3) {
  const size = Math.abs(value);
  if (size === 0) return "0";
  if (size < 1e-3 || size >= 1e9) return value.toPrecision(digits);
  return value.toFixed(Math.max(0, digits - 1 - Math.floor(Math.log10(size))));
}

/** @param {number} count */
function countLabel(count) {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/**
 * @param {number} count
 * @param {string} noun
 */
function pluralLabel(count, noun) {
  return `${countLabel(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} share */
function percentLabel(share) {
  return share > 0 && share <= 0.005 ? "<1%" : `${(100 * share).toFixed(0)}%`;
}

/** @param {number} timeNs */
function timeUnitFor(timeNs) {
  const units = [
    { name: "s", ns: 1e9 },
    { name: "ms", ns: 1e6 },
    { name: "µs", ns: 1e3 },
  ];
  return units.find((unit) => timeNs >= unit.ns) ?? { name: "ns", ns: 1 };
}

/** @param {number} timeNs */
function timeLabel(timeNs) {
  const unit = timeUnitFor(timeNs);
  const isWhole = unit.ns === 1 && Number.isInteger(timeNs);
  return `${isWhole ? timeNs : amountLabel(timeNs / unit.ns, 4)} ${unit.name}`;
}

/** @param {number} timeUs */
function microsecondsLabel(timeUs) {
  return timeLabel(timeUs * 1e3);
}

/**
 * A moment, with the digits that tell it from one `stepNs` later.
 * @param {number} timeNs
 * @param {number} stepNs
 */
function momentLabel(timeNs, stepNs) {
  if (timeNs === 0) return "0";
  const unit = timeUnitFor(Math.abs(timeNs));
  const decimals = Math.max(0, Math.ceil(Math.log10(unit.ns / stepNs) - 1e-9));
  return `${(timeNs / unit.ns).toFixed(decimals)} ${unit.name}`;
}

/**
 * The least of 1, 2, 5, 10, 20, ... that is no smaller.
 * @param {number} least
 */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => power * factor >= least) ?? 10);
}

/** Orders "64" before "128". */
const compareTexts = new Intl.Collator("en", { numeric: true }).compare;
