/* A timeline's lanes and spans, as reports/html_timeline.c packs them. Times are nanoseconds. */

/**
 * @typedef {object} PackedLane
 * @property {string} group
 * @property {string} title Empty when it continues the thread above it.
 * @property {"stages" | "ranges" | "calls"} kind
 * @property {string} [pipe]
 * @property {boolean} in_flight
 * @property {boolean} waits
 * @property {number} busy_ns
 * @property {string} spans
 */

/**
 * @typedef {object} PackedTimeline
 * @property {number} duration_ns
 * @property {number} grain_ns Neighbours that fit in this long were merged for the page.
 * @property {boolean} totals_only
 * @property {string} [warning]
 * @property {number} [flows]
 * @property {number} [counters]
 * @property {PackedLane[]} lanes
 * @property {{text: string, run: number, waits: boolean}[]} names
 */

/**
 * @typedef {object} Span
 * @property {number} start
 * @property {number} end
 * @property {number} count Above 1 when it stands for several.
 * @property {number} covered The part of its length that they took.
 * @property {number} name In a lane of stages, the block.
 * @property {number} detail In a lane of stages, the tile; else whether it is unfinished.
 * @typedef {Omit<PackedLane, "spans"> & {spans: Span[]}} Lane
 */

const SPAN_ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const SPAN_DIGITS = new Map([...SPAN_ALPHABET].map((character, digit) => [character, digit]));

/**
 * @param {PackedLane} lane
 * @returns {Lane}
 */
function unpackLane(lane) {
  let at = 0;
  /* By multiplying, because shifts stop at 32 bits. */
  function next() {
    let bits = 0;
    for (let scale = 1, digit = 32; digit >= 32; scale *= 32) {
      digit = SPAN_DIGITS.get(lane.spans[at++]) ?? 0;
      bits += (digit % 32) * scale;
    }
    return bits % 2 ? (1 - bits) / 2 : bits / 2;
  }
  const spans = [];
  for (let end = 0; at < lane.spans.length;) {
    const start = end + next();
    end = start + next();
    const count = next();
    const covered = count > 1 ? next() : end - start;
    spans.push({ start, end, count, covered, name: next(), detail: next() });
  }
  return { ...lane, spans };
}

/**
 * The first span that ends at or after the time; the count of spans if none does.
 * @param {Lane} lane
 * @param {number} time
 */
function firstSpanFrom({ spans }, time) {
  let [low, high] = [0, spans.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (spans[middle].end < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * The span at the time, or else the nearest within `reach` of it.
 * @param {Lane} lane
 * @param {number} time
 * @param {number} reach
 */
function spanNear(lane, time, reach) {
  const index = firstSpanFrom(lane, time);
  const [before, after] = [lane.spans[index - 1], lane.spans[index]];
  const back = before ? time - before.end : Infinity;
  const forth = after ? after.start - time : Infinity;
  if (Math.min(back, forth) > reach) return undefined;
  return forth <= back ? after : before;
}

/**
 * @param {PackedTimeline} timeline
 * @param {Lane} lane
 * @param {Span} span
 */
function spanName(timeline, lane, span) {
  return lane.kind === "stages" ? lane.title : timeline.names[span.name].text;
}

/**
 * @param {PackedTimeline} timeline
 * @param {Lane} lane
 * @param {Span} span
 */
function spanDetails(timeline, lane, span) {
  const isMerged = span.count > 1;
  const name = spanName(timeline, lane, span);
  const lines = [
    isMerged ? `${countLabel(span.count)} spans, merged` : name,
    `${timeLabel(span.end - span.start)}, from ${momentLabel(span.start, 1)}`,
    isMerged ? `They cover ${timeLabel(span.covered)} of it` : "",
  ];
  if (lane.kind === "stages")
    lines.push(`${isMerged ? `${name} from block` : "Block"} ${span.name}, tile ${span.detail}`);
  else if (isMerged) lines.push(`Among them: ${name}`);
  if (lane.kind !== "stages" && span.detail) lines.push("Unfinished: its end is not known");
  if (lane.in_flight) lines.push("In flight from issue to use; not busy");
  return [...lines, [lane.group, lane.title].filter(Boolean).join(", ")];
}

/**
 * What the reader should know before trusting the picture.
 * @param {PackedTimeline} timeline
 * @param {Lane[]} lanes
 */
function timelineCaveats(timeline, lanes) {
  let [drawn, recorded] = [0, 0];
  for (const { spans } of lanes) {
    drawn += spans.length;
    for (const span of spans) recorded += span.count;
  }
  const all = pluralLabel(recorded, "span");
  const caveats = [drawn < recorded ? `${all}, merged into ${countLabel(drawn)}.` : `${all}.`];
  if (timeline.totals_only)
    caveats.push("Only each lane's total was kept: the profile's folder has the spans.");
  else if (timeline.grain_ns > 0)
    caveats.push(
      `To keep this file small, neighbours within ${timeLabel(timeline.grain_ns)} are one span; ` +
        "tileprof view keeps them apart.",
    );
  if (timeline.flows || timeline.counters)
    caveats.push("The trace's arrows and counters are not drawn; Perfetto shows them.");
  return caveats.join(" ");
}
