/* The chosen run under its roofs, among the profile's other runs. */

const MOST_ROOFLINE_POINTS = 2000;

/** @param {Run} run */
function rooflinePointOf(run) {
  const { gflops, roofline } = run;
  return gflops && roofline.intensity ? [{ run, gflops, intensity: roofline.intensity }] : [];
}

/** @param {Run} run */
function whyOffRoofline(run) {
  if (run.gflops === null) return whyUnknown(run, "gflops");
  if (run.roofline.intensity === null) return whyUnknown(run, "roofline.intensity");
  return "it does no arithmetic";
}

/**
 * The run's own bandwidth roof, and before it the other levels' for reading on as many cores.
 * @param {Profile} profile
 * @param {Run} run
 */
function bandwidthRoofs(profile, { roofline: { level, cores, gbs } }) {
  const measured = profile.document.machine.roofs.by_threads?.find((r) => r.threads === cores);
  const others = Object.entries(measured?.bandwidth_gbs ?? {}).flatMap(([name, { read }]) =>
    read && name !== level ? [{ name: `${name} read`, gbs: read, kind: "other" }] : [],
  );
  return gbs ? [...others, { name: level ?? "", gbs, kind: "own" }] : [];
}

/**
 * @param {Profile} profile
 * @param {Run[]} runs The most important first.
 * @param {Run} chosen
 * @param {(run: Run) => void} choose
 */
function rooflineCard(profile, runs, chosen, choose) {
  const others = runs.filter((run) => run !== chosen).flatMap(rooflinePointOf);
  const own = rooflinePointOf(chosen);
  const points = [...others.slice(0, MOST_ROOFLINE_POINTS), ...own];
  const absence = own.length === 0 && note(`This case is not drawn: ${whyOffRoofline(chosen)}.`);
  if (points.length === 0) return card("roofline", "Roofline", [], absence);

  const peak = chosen.roofline.gflops;
  const roofs = peak ? bandwidthRoofs(profile, chosen) : [];
  const ridges = roofs.map((roof) => (peak ?? 0) / roof.gbs);
  const intensities = [...points.map((point) => point.intensity), ...ridges];
  const across = logAxis(intensities.flatMap((intensity) => [intensity / 4, intensity * 2]));
  const heights = [...points.map((p) => p.gflops), ...roofs.map((roof) => roof.gbs * across.low)];
  const up = logAxis([...heights, ...(peak ? [peak] : [])].flatMap((h) => [h / 1.2, h * 1.5]));
  const { element, x, y } = chart({ ...across, title: "FLOP/byte" }, { ...up, title: "GFLOP/s" });

  roofs.forEach(({ name, gbs, kind }, i) => {
    const [x0, y0, x1, y1] = [x(across.low), y(gbs * across.low), x(ridges[i]), y(peak ?? 0)];
    const degrees = (Math.atan2(y1 - y0, x1 - x0) * 180) / Math.PI;
    /* Staggered, since roofs may lie close together. */
    const along = kind === "own" ? 8 : Math.max(8, Math.hypot(x1 - x0, y1 - y0) - 130 - 12 * i);
    const transform = `translate(${x0} ${y0}) rotate(${degrees}) translate(${along} -5)`;
    element.append(
      svg("path", { class: `roof ${kind}`, d: `M${x0} ${y0}L${x1} ${y1}H${x(across.high)}` }),
      svg("text", { class: kind, transform }, `${name} ${amountLabel(gbs)} GB/s`),
    );
  });
  if (peak && roofs.length > 0) {
    const place = { class: "own", x: x(across.high), y: y(peak) - 6, "text-anchor": "end" };
    element.append(svg("text", place, `${amountLabel(peak)} GFLOP/s`));
  }
  for (const { run, gflops, intensity } of points) {
    const isChosen = run === chosen;
    const place = { cx: x(intensity), cy: y(gflops), r: isChosen ? 6 : 3.5 };
    const dot = svg("circle", { class: isChosen ? "dot chosen" : "dot other", ...place });
    dot.onclick = () => choose(run);
    element.append(
      withTooltip(dot, () => [
        run.wording.label,
        `${amountLabel(gflops)} GFLOP/s at ${amountLabel(intensity, 2)} FLOP/byte`,
        run.roof_fraction === null ? "" : `${percentLabel(run.roof_fraction)} of its roof`,
        run.wording.source,
      ]),
    );
  }
  const whyNoRoofs = whyUnknown(chosen, peak ? "roofline.gbs" : "roofline.gflops");
  const unplotted = runs.length - points.length - Number(own.length === 0);
  const remarks = [
    roofs.length === 0 && `The roofs are unknown: ${whyNoRoofs}.`,
    others.length > 0 &&
      `Small dots are other cases${roofs.length ? ", whose roofs may differ" : ""}.`,
    unplotted > 0 && `Not drawn: ${pluralLabel(unplotted, "other case")}.`,
  ].filter(Boolean);
  return card(
    "roofline",
    "Roofline",
    [],
    element,
    absence,
    remarks.length > 0 && note(remarks.join(" ")),
  );
}
