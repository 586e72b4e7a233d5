/* A search's trials: a heat map of any two parameters, its progress, and a table. */

const MOST_HEAT_BINS = 16;
const MOST_PROGRESS_DOTS = 2000;

/** @param {Trial} trial */
function costOf(trial) {
  return trial.status === "ok" ? (trial.duration_us ?? trial.cost ?? null) : null;
}

/**
 * @param {Run} run
 * @returns {(cost: number) => string}
 */
function costLabeller(run) {
  return run.tuning?.cost ? (cost) => amountLabel(cost, 4) : microsecondsLabel;
}

/**
 * @param {Run} run
 * @param {Trial} trial
 */
function isWinner(run, trial) {
  const isSame = Object.entries(trial.config).every(([name, value]) => run.config[name] === value);
  return isSame && trial.status === "ok";
}

/**
 * @param {Trial} trial
 * @param {string} name
 */
function settingOf(trial, name) {
  return String(trial.config[name] ?? "");
}

/**
 * @param {string} a
 * @param {string} b
 */
function compareSettings(a, b) {
  return +a - +b || compareTexts(a, b);
}

/**
 * Each parameter with the values tried; the one that matters most comes first.
 * @param {Run} run
 */
function parametersOf({ trials, tuning }) {
  const names = new Set(trials.flatMap((trial) => Object.keys(trial.config)));
  const parameters = [...names].map((name) => ({
    name,
    values: [...new Set(trials.map((trial) => settingOf(trial, name)))].sort(compareSettings),
    weight: tuning?.importance.find((item) => item.parameter === name)?.share ?? 0,
  }));
  return parameters.sort((a, b) => b.weight - a.weight || b.values.length - a.values.length);
}

/**
 * Neighbouring values share a bin when there are too many to show.
 * @param {{name: string, values: string[]}} parameter
 */
function binsOf({ name, values }) {
  const size = Math.ceil(values.length / MOST_HEAT_BINS);
  const places = new Map(values.map((value, i) => [value, Math.floor(i / size)]));
  const labels = Array.from({ length: Math.ceil(values.length / size) }, (_, bin) => {
    const members = values.slice(bin * size, (bin + 1) * size);
    return members.length > 1 ? `${members[0]} to ${members.at(-1)}` : members[0];
  });
  return { name, labels, binOf: (/** @type {Trial} */ t) => places.get(settingOf(t, name)) ?? 0 };
}

/**
 * @param {Trial[]} trials
 * @returns {{trial: Trial, cost: number} | undefined}
 */
function cheapestOf(trials) {
  let cheapest;
  for (const trial of trials) {
    const cost = costOf(trial);
    if (cost !== null && !(cheapest && cheapest.cost <= cost)) cheapest = { trial, cost };
  }
  return cheapest;
}

/**
 * @param {Run} run
 * @param {Trial[]} trials Those of the cell.
 * @param {{least: number, most: number}} costs Of the cells.
 */
function heatCell(run, trials, { least, most }) {
  if (trials.length === 0) return html("td", { class: "untried", title: "Not tried" });
  const best = cheapestOf(trials);
  const tried = pluralLabel(trials.length, "trial");
  if (!best) {
    const [first] = trials;
    const why = first.unknown?.duration_us ?? "";
    const cell = html("td", { class: "failed" }, first.status);
    return withTooltip(cell, () => [`${tried}, none with a cost`, configLabel(first.config), why]);
  }
  const label = costLabeller(run)(best.cost);
  const hasWinner = trials.some((trial) => isWinner(run, trial));
  const cell = html("td", { class: hasWinner ? "heat winner" : "heat" }, label);
  const heat = Math.log(best.cost / least) / Math.log(most / least);
  cell.style.setProperty("--heat", `${100 * (heat || 0)}%`);
  return withTooltip(cell, () => [
    `${label}, ${amountLabel(best.cost / least)}x the cheapest trial`,
    configLabel(best.trial.config),
    `The best of ${tried}${hasWinner ? ", the winner among them" : ""}`,
  ]);
}

/**
 * @param {Run} run
 * @param {ReturnType<typeof binsOf>} across
 * @param {ReturnType<typeof binsOf>} down
 */
function heatMap(run, across, down) {
  const cells = down.labels.map(() => across.labels.map(() => /** @type {Trial[]} */ ([])));
  for (const trial of run.trials) cells[down.binOf(trial)][across.binOf(trial)].push(trial);
  const bests = cells.flat().flatMap((trials) => cheapestOf(trials)?.cost ?? []);
  const costs = { least: Math.min(...bests), most: Math.max(...bests) };
  const heads = across.labels.map((label) => html("th", { scope: "col" }, label));
  const rows = cells.map((row, i) => {
    const head = html("th", { scope: "row" }, down.labels[i]);
    return html("tr", {}, head, ...row.map((trials) => heatCell(run, trials, costs)));
  });
  return html("table", {}, html("tr", {}, html("th", {}, down.name), ...heads), ...rows);
}

/** @param {Run} run */
function heatMapCard(run) {
  const parameters = parametersOf(run);
  if (parameters.length === 0) return null;
  const holder = html("div", { class: "heat-map" });
  /* At first the columns take the parameter with most values, and the rows the weightiest other. */
  const widest = parameters.reduce((a, b) => (b.values.length > a.values.length ? b : a));
  const firstChoices = [widest, parameters.find((parameter) => parameter !== widest) ?? widest];
  const [across, down] = ["Columns", "Rows"].map((title, place) => {
    const options = parameters.map(({ name }) => html("option", { value: name }, name));
    const select = html("select", { "aria-label": title }, ...options);
    select.selectedIndex = parameters.indexOf(firstChoices[place]);
    select.onchange = draw;
    return select;
  });
  function draw() {
    const [first, second] = [across, down].map((select) => parameters[select.selectedIndex]);
    const rows = first === second ? { name: "", labels: [""], binOf: () => 0 } : binsOf(second);
    refill(holder, heatMap(run, binsOf(first), rows));
  }
  draw();
  return card(
    "heat-map",
    "Heat map",
    [html("label", {}, "Columns", across), html("label", {}, "Rows", down)],
    holder,
    note(
      "Each cell has its best trial, over the other parameters: blue is the cheapest, and a " +
        "blank was not tried. The ring holds the winner, which fresh timings choose.",
    ),
  );
}

/** @param {Run} run */
function progressCard(run) {
  const points = run.trials.flatMap((trial, i) => {
    const cost = costOf(trial);
    return cost ? [{ trial, cost, number: i + 1 }] : [];
  });
  if (points.length === 0) return null;
  const { element, x, y } = chart(
    { ...countingAxis(run.trials.length), title: "Trial" },
    { ...logAxis(points.map((point) => point.cost)), title: run.tuning?.cost ? "Cost" : "µs" },
  );
  const stride = Math.ceil(points.length / MOST_PROGRESS_DOTS);
  let path = "";
  let least = Infinity;
  points.forEach(({ trial, cost, number }, i) => {
    if (cost < least) path += path ? `H${x(number)}V${y(cost)}` : `M${x(number)} ${y(cost)}`;
    least = Math.min(least, cost);
    const won = isWinner(run, trial);
    if (i % stride !== 0 && cost !== least && !won) return;
    const place = { cx: x(number), cy: y(cost), r: won ? 6 : 3 };
    const dot = svg("circle", { class: won ? "dot chosen" : "dot", ...place });
    const title = `Trial ${countLabel(number)}: ${costLabeller(run)(cost)}`;
    element.append(
      withTooltip(dot, () => [title, configLabel(trial.config), won ? "The winner" : ""]),
    );
  });
  element.append(svg("path", { class: "roof own", d: `${path}H${x(run.trials.length)}` }));
  const thinning = stride > 1 ? ` One trial in ${stride} has a dot.` : "";
  return card("progress", "Search", [], element, note(`The line is the best so far.${thinning}`));
}

/** @param {Run} run */
function trialsCard(run) {
  const trials = run.trials.map((trial, i) => ({ ...trial, number: i + 1 }));
  const table = new Table(trials, [
    { title: "Trial", value: (trial) => trial.number, label: countLabel },
    {
      title: run.tuning?.cost ? "Cost" : "Time",
      value: costOf,
      label: costLabeller(run),
      why: (trial) => trial.unknown?.duration_us ?? `its status is ${trial.status}`,
    },
    {
      title: "Status",
      value: (trial) => (isWinner(run, trial) ? "winner" : trial.status),
      show: (trial, text) => html("span", { class: trial.status === "ok" ? "good" : "bad" }, text),
    },
    { title: "Configuration", value: (trial) => configLabel(trial.config), wide: true },
  ]);
  return card("trials", "Trials", table.tools, table.element);
}
