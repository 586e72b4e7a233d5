/* The profile, as reports/html.c embeds it. `document` in it is what `--format json` prints; only
 * the keys that the page reads are typed here. */

/**
 * @typedef {number | null} Figure
 * @typedef {Record<string, string | number | null>} Config
 * @typedef {{unknown?: Record<string, string>}} Reasoned Why each null is null, by its path.
 * @typedef {{median: Figure, low: Figure, high: Figure, total: Figure, samples: Figure}} Duration
 * @typedef {{count: number} & Record<"total_ns" | "mean_ns" | "min_ns" | "max_ns", Figure>} Tally
 * @typedef {Reasoned & {config: Config, status: string, duration_us: Figure, cost?: number}} Trial
 * @typedef {Reasoned & {group: string, name: string, total: Figure, blocks: Figure[]?}} Metric
 */

/**
 * @typedef {object} RunFigures
 * @property {string} op
 * @property {string} source
 * @property {boolean | null} verified
 * @property {Config} config
 * @property {Figure} threads
 * @property {Duration} duration_us
 * @property {Record<string, Figure>} pipes
 * @property {string | null} pipe_method
 * @property {{read: Figure, write: Figure}} bandwidth_gbs
 * @property {Figure} gflops
 * @property {Figure} roof_fraction
 * @property {string | null} bound
 * @property {{level: string?} & Record<"cores" | "gbs" | "gflops" | "intensity", Figure>} roofline
 * @property {Metric[]} metrics
 * @property {Trial[]} trials
 * @property {{speedup: Figure, speedup_low: Figure, speedup_high: Figure, cost?: Duration,
 *     importance: {parameter: string, share: Figure}[]} | null} tuning
 * @property {string} [work]
 * @property {{name: string?, core: string?, input_shapes: string?}} [task]
 */

/**
 * @typedef {Reasoned & Tally & {op: string, work?: string, cases: number, share: Figure}} Operator
 * @typedef {object} Application
 * @property {string} command
 * @property {string} source
 * @property {Operator[]} operators
 * @property {(Tally & {run: number})[]} cases
 * @property {(Reasoned & Tally & {name: string})[]} ranges
 */

/**
 * @typedef {{tone: string, text: string}} Piece
 * @typedef {{label: string, tone: string, pieces: Piece[]}} Row One row of the text format.
 * @typedef {{label: string, source: string, shapes_overstate: boolean, rows: Row[],
 *     timeline?: PackedTimeline}} RunWording
 * @typedef {{threads: number, bandwidth_gbs: Record<string, Record<string, Figure>>}} Roofs
 * @typedef {{model: string | null, isa: string | null, roofs: {by_threads?: Roofs[]}}} Machine
 */

/**
 * @typedef {object} Profile
 * @property {string} version
 * @property {{key: string, title: string, work: string}[]} pipes
 * @property {{machine: Machine, runs: RunFigures[], application?: Application}} document
 * @property {RunWording[]} runs
 * @property {Row[]} rows
 * @property {PackedTimeline} [timeline]
 * @property {number} [ranges_left_out]
 */

/**
 * A run with all that the page knows of it. `calls` are those that an application made.
 * @typedef {{index: number, wording: RunWording, calls?: {count: number, total_ns: number}}} Placed
 * @typedef {Reasoned & RunFigures & Placed} Run
 */

/**
 * Undoes reports/html_pool.c. Equal parts come back as one object, so nothing may change them.
 * @param {any[]} pool
 * @returns {Profile}
 */
function unpackProfile(pool) {
  pool.forEach((entry, index) => {
    if (!Array.isArray(entry)) return;
    const [keys, ...values] = entry.map((reference) => pool[reference]);
    if (entry[0] < 0) pool[index] = values;
    else pool[index] = Object.fromEntries(values.map((value, i) => [keys[i], value]));
  });
  return pool[pool.length - 1];
}

/**
 * @param {Profile} profile
 * @returns {Run[]}
 */
function runsOf(profile) {
  /** @type {Run[]} */
  const runs = profile.document.runs.map((figures, index) => ({
    ...figures,
    index,
    wording: profile.runs[index],
  }));
  for (const { run, count, total_ns } of profile.document.application?.cases ?? []) {
    if (!runs[run] || total_ns === null) continue;
    const calls = (runs[run].calls ??= { count: 0, total_ns: 0 });
    calls.count += count;
    calls.total_ns += total_ns;
  }
  return runs;
}

/**
 * @param {Reasoned} record
 * @param {string} path Such as "pipes.cube".
 */
function whyUnknown(record, path) {
  return record.unknown?.[path] ?? "not recorded";
}

/** @param {Run} run */
function bandwidthOf({ bandwidth_gbs: { read, write } }) {
  return read === null || write === null ? null : read + write;
}

/**
 * Shapes overstate the traffic of an operator that touches only part of a tensor.
 * @param {Run} run
 * @param {string} amount
 */
function hedgedBandwidth(run, amount) {
  return run.wording.shapes_overstate ? `≤ ${amount}` : amount;
}

/** @param {Run} run */
function whyNoBandwidth(run) {
  return whyUnknown(run, `bandwidth_gbs.${run.bandwidth_gbs.read === null ? "read" : "write"}`);
}

/** @param {Config} config */
function configLabel(config) {
  return Object.entries(config)
    .filter(([, value]) => value !== null)
    .map(([name, value]) => `${name}=${value}`)
    .join(", ");
}
