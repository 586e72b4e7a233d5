/* Lays the page out: the whole profile first, and then the chosen case. */

/** @param {Child[]} cards Side by side, where there is room. */
function pair(...cards) {
  return cards.some(Boolean) && html("div", { class: "pair" }, ...cards);
}

/**
 * @param {string} title
 * @param {string} source
 * @param {Child[]} tools
 */
function heading(title, source, ...tools) {
  return html(
    "header",
    { class: "heading" },
    html("h2", {}, title),
    source && sourceBadge(source),
    ...tools,
  );
}

/**
 * @param {Profile} profile
 * @param {Run[]} runs The most important first.
 * @param {Run} run
 * @param {(run: Run) => void} choose
 * @returns {Child[]}
 */
function caseParts(profile, runs, run, choose) {
  const { label, source, timeline } = run.wording;
  const summary = summaryOf(profile, run);
  const isTuned = run.trials.length > 0;
  const isReplay = profile.document.application && run.verified !== null;
  const place = runs.indexOf(run);
  const steps = runs.length > 1 && [
    html("span", { class: "count" }, `${countLabel(place + 1)} of ${countLabel(runs.length)}`),
    button("←", "Previous case", () => choose(runs[(place || runs.length) - 1])),
    button("→", "Next case", () => choose(runs[(place + 1) % runs.length])),
  ];
  return [
    heading(label, source, ...(steps || [])),
    isReplay && note("These figures are of the case replayed alone, on random data."),
    summary.verdict,
    summary.tiles,
    isTuned && heatMapCard(run),
    pair(summary.pipes, summary.advice),
    timeline && timelineCard("timeline", timeline, source, () => {}),
    pair(
      isTuned && progressCard(run),
      isTuned ? null : rooflineCard(profile, runs, run, choose),
      summary.facts,
    ),
    isTuned && trialsCard(run),
    isTuned && rooflinePointOf(run).length > 0 && pair(rooflineCard(profile, runs, run, choose)),
    metricsCard(run),
    unknownsCard(run),
  ];
}

/**
 * @param {Profile} profile
 * @param {Run[]} runs
 */
function titleOf({ document: { application } }, runs) {
  if (application) return application.command;
  return runs.length === 1 ? runs[0].wording.label : pluralLabel(runs.length, "case");
}

/**
 * @param {Profile} profile
 * @param {Run[]} runs
 * @param {Table<Run>} cases
 * @param {(run: number) => void} chooseRun
 * @returns {Child[]}
 */
function wholeParts(profile, runs, cases, chooseRun) {
  const { application } = profile.document;
  if (!application && runs.length === 1) return [];
  const sources = [...new Set(runs.map((run) => run.wording.source))];
  const casesCard = card(
    "cases",
    "Cases",
    [...sources.map(sourceBadge), ...cases.tools],
    cases.element,
  );
  /** @param {string} op */
  function showCasesOf(op) {
    cases.filter.value = op;
    cases.refresh();
    casesCard.scrollIntoView();
  }
  const source = application?.source ?? "";
  /* The text of a lone kernel's capture goes on to that kernel, which has its own part here. */
  const rows = profile.rows.filter(
    (row) => runs.length > 1 || !runs[0]?.wording.rows.includes(row),
  );
  return [
    heading(titleOf(profile, runs), source),
    application ? card("program", "Summary", [], factsList(groupRows(rows))) : checksLine(runs),
    application && operatorsCard(application, showCasesOf),
    profile.timeline && timelineCard("whole-timeline", profile.timeline, source, chooseRun),
    application && rangesCard(application, profile.ranges_left_out),
    runs.length > 0 && casesCard,
  ];
}

/** @param {Profile} profile */
function topBar({ version, document: { machine } }) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  /** @param {boolean} isDark */
  function setTheme(isDark) {
    document.documentElement.className = isDark ? "dark" : "light";
    for (const canvas of document.querySelectorAll("canvas"))
      canvas.dispatchEvent(new Event("themechange"));
  }
  system.onchange = () => setTheme(system.matches);
  setTheme(system.matches);
  return html(
    "header",
    { class: "top" },
    html("h1", {}, "tileprof"),
    html(
      "span",
      { class: "faint" },
      [version, machine.model, machine.isa].filter(Boolean).join(" · "),
    ),
    html("nav"),
    button("Theme", "Switch between light and dark", () =>
      setTheme(document.documentElement.className !== "dark"),
    ),
  );
}

/** Links to the cards that the page has now. */
function listCards() {
  const links = [...document.querySelectorAll("section.card")].map((section) => {
    const title = section.querySelector("h3")?.textContent ?? "";
    return button(title, `Go to ${title}`, () => section.scrollIntoView());
  });
  document.querySelector("nav")?.replaceChildren(...links);
}

function startPage() {
  const profile = unpackProfile(JSON.parse(document.getElementById("data")?.textContent ?? ""));
  const runs = runsOf(profile);
  const ranked = byImportance(runs);
  const chosenCase = html("div", { id: "case", class: "stack" });
  const cases = new Table(ranked, caseColumns(profile, runs), (run) => {
    choose(run);
    chosenCase.scrollIntoView();
  });

  /** @param {Run} run */
  function show(run) {
    hideTooltip();
    cases.mark(run);
    refill(chosenCase, ...caseParts(profile, ranked, run, choose));
    listCards();
  }
  /**
   * The address keeps the choice, so that a link or a reload comes back to it.
   * @param {Run} run
   */
  function choose(run) {
    show(run);
    location.hash = `case=${run.index + 1}`;
  }
  function followAddress() {
    const run = runs[Number(location.hash.replace("#case=", "")) - 1] ?? ranked[0];
    if (run && run !== cases.chosen) show(run);
  }

  document.title = `${titleOf(profile, runs)} · tileprof`;
  const whole = wholeParts(profile, runs, cases, (index) => choose(runs[index]));
  document.body.append(
    topBar(profile),
    html("main", { class: "stack" }, ...whole, chosenCase),
    tooltip,
  );
  listCards();
  followAddress();
  addEventListener("hashchange", followAddress);
}

startPage();
