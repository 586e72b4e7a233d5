/* One run's verdict, figures, pipes and advice. Sentences are the text format's own rows. */

const ADVICE_LABELS = ["Advice", "Try", "Next"];

/**
 * Each labelled row, with those that continue it as further lines.
 * @param {Row[]} rows
 */
function groupRows(rows) {
  /** @type {{label: string, tone: string, lines: Piece[][]}[]} */
  const groups = [];
  for (const { label, tone, pieces } of rows)
    if (label || groups.length === 0) groups.push({ label, tone, lines: [pieces] });
    else groups[groups.length - 1].lines.push(pieces);
  return groups;
}

/**
 * Lets a list such as a=1,b=2 wrap after its commas.
 * @param {string} text
 */
function breakable(text) {
  return text.split(/(?<=,)(?=[a-z])/).flatMap((part, i) => [i > 0 && html("wbr"), part]);
}

/** @param {Piece[]} pieces */
function lineOf(pieces) {
  const parts = pieces.map(({ tone, text }) =>
    tone === "accent" ? html("code", {}, text) : html("span", { class: tone }, ...breakable(text)),
  );
  return html("div", {}, ...parts);
}

/** @param {ReturnType<typeof groupRows>} groups */
function factsList(groups) {
  const entries = groups.flatMap(({ label, tone, lines }) => [
    html("dt", { class: tone === "warning" ? tone : "" }, label),
    html("dd", {}, ...lines.map(lineOf)),
  ]);
  return html("dl", { class: "facts" }, ...entries);
}

/**
 * @param {string} title
 * @param {Figure} value
 * @param {(value: number) => string} label
 * @param {string} detail
 * @param {string} why
 */
function tile(title, value, label, detail, why) {
  return html(
    "div",
    { class: value === null ? "tile unknown" : "tile" },
    html("span", {}, title),
    html("b", {}, value === null ? "unknown" : label(value)),
    html("small", {}, value === null ? why : detail),
  );
}

/** @param {Run} run */
function tiles(run) {
  const { median, low, high, samples } = run.duration_us;
  const { read, write } = run.bandwidth_gbs;
  const { intensity } = run.roofline;
  const basis = run.task?.input_shapes ? ", as its shapes imply" : "";
  const spread =
    samples === 1 ? "" : `${microsecondsLabel(low ?? 0)} to ${microsecondsLabel(high ?? 0)}, `;
  return html(
    "div",
    { class: "tiles" },
    tile(
      "Median duration",
      median,
      microsecondsLabel,
      spread + pluralLabel(samples ?? 0, "sample"),
      whyUnknown(run, "duration_us.median"),
    ),
    tile(
      "Bandwidth",
      bandwidthOf(run),
      (gbs) => hedgedBandwidth(run, `${amountLabel(gbs)} GB/s`),
      `read ${amountLabel(read ?? 0)}, write ${amountLabel(write ?? 0)}${basis}`,
      whyNoBandwidth(run),
    ),
    tile(
      "Arithmetic",
      run.gflops,
      (gflops) => `${amountLabel(gflops)} GFLOP/s`,
      intensity === null ? "" : `${amountLabel(intensity, 2)} FLOP/byte`,
      whyUnknown(run, "gflops"),
    ),
    tile(
      "Roofline",
      run.roof_fraction,
      percentLabel,
      "of the lower of its two roofs",
      whyUnknown(run, "roof_fraction"),
    ),
  );
}

/**
 * @param {Profile} profile
 * @param {Run} run
 * @param {Piece[] | undefined} method
 */
function pipesCard(profile, run, method) {
  if (!method) return null;
  const rows = profile.pipes
    .filter(({ key }) => key in run.pipes)
    .flatMap(({ key, title, work }) => {
      const share = run.pipes[key];
      const name = html("span", {}, html("b", {}, title), html("small", {}, work));
      if (share !== null) return [name, bar(share, key), html("b", {}, percentLabel(share))];
      return [name, html("span", { class: "why" }, `unknown: ${whyUnknown(run, `pipes.${key}`)}`)];
    });
  const how = method.map((piece) => piece.text).join("");
  return card("pipes", "Pipes", [], html("div", { class: "pipes" }, ...rows), note(how));
}

/** @param {ReturnType<typeof groupRows>} groups */
function adviceCard(groups) {
  if (groups.length === 0) return null;
  const items = groups.map(({ label, lines }) =>
    html("div", { class: label === "Advice" ? "advice" : "command" }, ...lines.map(lineOf)),
  );
  const isAdvised = groups.some(({ label }) => label === "Advice");
  const caveat = note("A gain is modelled from this run's figures: a bound, not a forecast.");
  return card("advice", isAdvised ? "Advice" : "Next", [], ...items, isAdvised && caveat);
}

/** @param {Run} run */
function metricsCard(run) {
  if (run.metrics.length === 0) return null;
  /**
   * @param {string} title
   * @param {(a: number, b: number) => number} pick
   * @returns {Column<Metric>}
   */
  const overBlocks = (title, pick) => ({
    title,
    value: ({ blocks }) => {
      const known = (blocks ?? []).filter((value) => value !== null);
      return known.length ? known.reduce((a, b) => pick(a, b)) : null;
    },
    label: amountLabel,
    why: (metric) => whyUnknown(metric, "blocks"),
  });
  const table = new Table(run.metrics, [
    { title: "Metric", value: (metric) => metric.name, wide: true },
    { title: "Group", value: (metric) => metric.group },
    {
      title: "Total",
      value: (m) => m.total,
      label: amountLabel,
      why: (m) => whyUnknown(m, "total"),
    },
    overBlocks("Block min", Math.min),
    overBlocks("Block max", Math.max),
  ]);
  return card("metrics", "Metrics", table.tools, table.element);
}

/**
 * Every null of the run's JSON, by reason.
 * @param {Run} run
 */
function unknownsCard(run) {
  /** @type {Map<string, string[]>} */
  const paths = new Map();
  for (const [path, why] of Object.entries(run.unknown ?? {}))
    paths.set(why, [...(paths.get(why) ?? []), path]);
  if (paths.size === 0) return null;
  const items = [...paths].map(([why, keys]) =>
    html("li", {}, `${why}: `, html("span", { class: "faint" }, keys.join(", "))),
  );
  const title = html("summary", {}, "What is unknown, and why");
  return html("details", { id: "unknowns", class: "card" }, title, html("ul", {}, ...items));
}

/**
 * @param {Profile} profile
 * @param {Run} run
 */
function summaryOf(profile, run) {
  const groups = groupRows(run.wording.rows);
  /** @param {string} label */
  const lineLabelled = (label) => groups.find((group) => group.label === label)?.lines[0];
  const verdict = lineLabelled("Verdict");
  const elsewhere = ["Verdict", "Pipes", ...ADVICE_LABELS];
  const verdictClass = run.verified === false ? "verdict failed" : "verdict";
  return {
    verdict: verdict && html("div", { id: "verdict", class: verdictClass }, lineOf(verdict)),
    tiles: run.duration_us.median !== null && tiles(run),
    pipes: pipesCard(profile, run, lineLabelled("Pipes")),
    advice: adviceCard(groups.filter(({ label }) => ADVICE_LABELS.includes(label))),
    facts: card(
      "facts",
      "Details",
      [],
      factsList(groups.filter((g) => !elsewhere.includes(g.label))),
    ),
  };
}
