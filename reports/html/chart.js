/* Axes for the roofline and the search's progress. */

/**
 * @typedef {{low: number, high: number, ticks: number[], share: (value: number) => number}} Axis
 */

/**
 * @param {number[]} values Above 0.
 * @returns {Axis}
 */
function logAxis(values) {
  const margin = 1.15;
  const low = values.reduce((a, b) => Math.min(a, b)) / margin;
  const high = values.reduce((a, b) => Math.max(a, b)) * margin;
  const decades = Math.log10(high / low);
  const factors = decades > 2.5 ? [1] : decades > 1 ? [1, 2, 5] : [1, 1.2, 1.5, 2, 3, 4, 5, 6, 8];
  const ticks = [];
  const stride = Math.ceil(Math.min(decades, 600) / 8);
  for (let power = Math.floor(Math.log10(low)); 10 ** power < high; power += stride)
    ticks.push(...factors.map((factor) => Number((factor * 10 ** power).toPrecision(2))));
  return {
    low,
    high,
    ticks: ticks.filter((tick) => tick >= low && tick <= high),
    share: (value) => Math.log10(value / low) / decades,
  };
}

/**
 * @param {number} count
 * @returns {Axis}
 */
function countingAxis(count) {
  const step = roundStep(Math.max(1, count / 8));
  const ticks = Array.from({ length: Math.floor(count / step) }, (_, i) => (i + 1) * step);
  return { low: 0, high: count + 1, ticks, share: (value) => value / (count + 1) };
}

/**
 * @param {Axis & {title: string}} across
 * @param {Axis & {title: string}} up
 */
function chart(across, up) {
  const [width, height, left, right, top, bottom] = [560, 300, 58, 552, 8, 258];
  /** @param {number} value */
  const x = (value) => left + (right - left) * across.share(value);
  /** @param {number} value */
  const y = (value) => bottom - (bottom - top) * up.share(value);
  /** @param {number} tick */
  const label = (tick) =>
    tick >= 1e6 || tick < 1e-3
      ? tick.toExponential()
      : tick >= 1e4
        ? `${tick / 1e3}k`
        : String(tick);
  const middle = { "text-anchor": "middle" };
  const turned = `translate(12 ${(top + bottom) / 2}) rotate(-90)`;
  const element = svg(
    "svg",
    {
      class: "chart",
      viewBox: `0 0 ${width} ${height}`,
      "aria-label": `${up.title} by ${across.title}`,
    },
    ...across.ticks.flatMap((tick) => [
      svg("path", { class: "grid", d: `M${x(tick)} ${top}V${bottom}` }),
      svg("text", { x: x(tick), y: bottom + 16, ...middle }, label(tick)),
    ]),
    ...up.ticks.flatMap((tick) => [
      svg("path", { class: "grid", d: `M${left} ${y(tick)}H${right}` }),
      svg("text", { x: left - 6, y: y(tick) + 4, "text-anchor": "end" }, label(tick)),
    ]),
    svg("path", { class: "axis", d: `M${left} ${top}V${bottom}H${right}` }),
    svg("text", { x: (left + right) / 2, y: height - 6, ...middle }, across.title),
    svg("text", { transform: turned, ...middle }, up.title),
  );
  return { element, x, y };
}
