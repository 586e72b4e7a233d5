/* The tables of a whole profile: operators, marked ranges and cases. */

/**
 * @template {Reasoned & Tally} T
 * @returns {Column<T>[]}
 */
function tallyColumns() {
  const times = /** @type {const} */ ([
    ["Total", "total_ns"],
    ["Mean", "mean_ns"],
    ["Min", "min_ns"],
    ["Max", "max_ns"],
  ]);
  return [
    { title: "Count", value: (item) => item.count, label: countLabel },
    ...times.map(([title, key]) => ({
      title,
      value: (/** @type {T} */ item) => item[key],
      label: timeLabel,
      why: (/** @type {T} */ item) => whyUnknown(item, key),
    })),
  ];
}

/**
 * @param {Application} application
 * @param {(op: string) => void} showCasesOf
 */
function operatorsCard({ operators, source }, showCasesOf) {
  if (operators.length === 0) return null;
  const worksDiffer = operators.some((op) => op.work !== operators[0].work);
  /** @type {Column<Operator>[]} */
  const columns = [
    { title: "Operator", value: (op) => op.op, wide: true },
    { title: "Work", value: (op) => (worksDiffer ? op.work : null) },
    {
      title: "Share",
      value: (op) => op.share,
      label: percentLabel,
      why: (op) => whyUnknown(op, "share"),
      show: (op, text) =>
        html("span", { class: "share" }, bar(op.share ?? 0, op.work ?? "compute"), text),
    },
    { title: "Cases", value: (op) => op.cases, label: countLabel },
    ...tallyColumns(),
  ];
  const table = new Table(operators, columns, (op) => showCasesOf(op.op));
  return card(
    "operators",
    "Operators",
    [sourceBadge(source), ...table.tools],
    table.element,
    worksDiffer && note("Compute, communication and waits are each shared out on their own."),
  );
}

/**
 * @param {Application} application
 * @param {number} [leftOut]
 */
function rangesCard({ ranges, source }, leftOut) {
  if (ranges.length === 0) return null;
  /** @type {Column<Application["ranges"][0]>[]} */
  const columns = [{ title: "Name", value: (range) => range.name, wide: true }, ...tallyColumns()];
  const table = new Table(ranges, columns);
  const rest = !!leftOut && note(`Not listed: ${pluralLabel(leftOut, "name")} with less time.`);
  const title = source === "imported" ? "Other spans" : "Ranges";
  return card("ranges", title, [sourceBadge(source), ...table.tools], table.element, rest);
}

/**
 * @param {string} title
 * @param {string} path
 * @param {(value: number) => string} label
 * @returns {Column<Run>}
 */
function figureColumn(title, path, label) {
  const keys = path.split(".");
  return {
    title,
    value: (run) => keys.reduce((/** @type {any} */ parent, key) => parent?.[key], run),
    label,
    why: (run) => run.unknown?.[path] ?? whyUnknown(run, keys[0]),
  };
}

/**
 * @param {Profile} profile
 * @param {Run[]} runs
 * @returns {Column<Run>[]}
 */
function caseColumns(profile, runs) {
  const sourcesDiffer = runs.some((run) => run.wording.source !== runs[0].wording.source);
  const worksDiffer = runs.some((run) => run.work !== runs[0].work);
  const isReplayed = profile.document.application && runs.some((run) => run.verified !== null);
  const unfinished = () => "none of its calls finished";
  return [
    { title: "#", value: (run) => run.index + 1, label: countLabel },
    { title: "Case", value: (run) => run.wording.label, wide: true },
    { title: "Source", value: (run) => (sourcesDiffer ? run.wording.source : null) },
    { title: "Work", value: (run) => (worksDiffer ? run.work : null) },
    { title: "Calls", value: (run) => run.calls?.count, label: countLabel, why: unfinished },
    { title: "Total", value: (run) => run.calls?.total_ns, label: timeLabel, why: unfinished },
    figureColumn(isReplayed ? "Replay" : "Median", "duration_us.median", microsecondsLabel),
    figureColumn("Speed-up", "tuning.speedup", (ratio) => `${amountLabel(ratio)}x`),
    {
      title: "GB/s",
      value: bandwidthOf,
      label: amountLabel,
      why: whyNoBandwidth,
      show: hedgedBandwidth,
    },
    figureColumn("GFLOP/s", "gflops", amountLabel),
    figureColumn("Of roof", "roof_fraction", percentLabel),
    ...profile.pipes.map(({ key, title }) => figureColumn(title, `pipes.${key}`, percentLabel)),
    { title: "Bound", value: (run) => run.bound, why: (run) => whyUnknown(run, "bound") },
    {
      title: "Check",
      value: (run) => (run.verified === null ? null : run.verified ? "passed" : "FAILED"),
      why: (run) => whyUnknown(run, "verified"),
      show: (run, text) => html("span", { class: run.verified ? "good" : "bad" }, text),
    },
  ];
}

/**
 * Failed cases, and then the costliest; compute comes before communication and waits.
 * @param {Run[]} runs
 */
function byImportance(runs) {
  /** @param {Run} run */
  const rank = (run) =>
    run.verified === false ? 0 : (run.work ?? "compute") === "compute" ? 1 : 2;
  /** @param {Run} run */
  const costNs = (run) => run.calls?.total_ns ?? 1e3 * (run.duration_us.median ?? 0);
  return [...runs].sort((a, b) => rank(a) - rank(b) || costNs(b) - costNs(a));
}

/** @param {Run[]} runs */
function checksLine(runs) {
  if (runs.every((run) => run.verified === null)) return null;
  const outcomes = /** @type {const} */ ([
    [true, "passed", "good"],
    [false, "FAILED", "bad"],
    [null, "unchecked", "warning"],
  ]);
  const counts = outcomes.map(([verified, word, tone]) => {
    const count = runs.filter((run) => run.verified === verified).length;
    return count > 0 && html("span", { class: tone }, `${countLabel(count)} ${word}`);
  });
  return html("p", { class: "checks" }, ...counts);
}
