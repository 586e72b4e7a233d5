/* Draws a timeline: an overview strip and a ruler above lanes that scroll. Sizes are CSS pixels. */

const STRIP_HEIGHT = 16;
const HEAD_HEIGHT = 40;
const ROW_HEIGHT = 20;
/* A narrower span only adds to the shade of its pixels. */
const NARROWEST_BOX = 3;
const NAME_COLOURS = 8;

/**
 * A lane, or with no `lane` the heading of a group of them.
 * @typedef {{title: string, lane?: Lane}} TimelineRow
 */

/**
 * @typedef {object} Scene
 * @property {PackedTimeline} timeline
 * @property {TimelineRow[]} rows
 * @property {number} start The time at the left edge.
 * @property {number} end
 * @property {number} width
 * @property {number} height
 * @property {number} gutter The width of the titles.
 * @property {number} scroll
 * @property {string} search In lower case.
 * @property {Span} [hovered]
 */

/**
 * The share of each of `width` pixels that spans cover, and the span that last reached it.
 * @param {number} width
 */
function shading(width) {
  const shares = new Float32Array(Math.max(1, Math.ceil(width)));
  /** @type {Span[]} */
  const owners = [];
  /**
   * @param {Span} span
   * @param {number} left
   * @param {number} right
   */
  function add(span, left, right) {
    const density = span.end > span.start ? span.covered / (span.end - span.start) : 0;
    for (let x = Math.max(0, Math.floor(left)); x <= right && x < shares.length; x++) {
      shares[x] += density * (Math.min(right, x + 1) - Math.max(left, x));
      owners[x] = span;
    }
  }
  return { shares, owners, add };
}

class TimelinePainter {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Scene} scene
   */
  constructor(canvas, scene) {
    this.canvas = canvas;
    this.scene = scene;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    /** @type {Record<string, string>} */
    this.colours = {};
    /** @type {Float32Array | undefined} */
    this.overview = undefined;
    this.nameColours = scene.timeline.names.map(({ text, waits }) => {
      /* By the first word, so that an operator keeps its colour whatever its shapes. */
      let hash = 0;
      for (const character of text.split(" ")[0])
        hash = (31 * hash + character.charCodeAt(0)) % 9973;
      return waits ? "wait" : `name${hash % NAME_COLOURS}`;
    });
  }

  /** @param {string} name One of the style's variables. */
  use(name) {
    this.colours[name] ??= getComputedStyle(this.canvas).getPropertyValue(`--${name}`);
    this.pen.fillStyle = this.pen.strokeStyle = this.colours[name];
  }

  /**
   * Cut to the room, or left out if there is hardly any.
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {number} room
   */
  write(text, x, y, room) {
    if (room < 18) return;
    const width = this.pen.measureText(text).width;
    const kept = Math.floor((text.length * (room - 10)) / width);
    this.pen.fillText(width > room ? `${text.slice(0, kept)}…` : text, x, y, room);
  }

  /** After a change of size or theme. */
  reset() {
    this.canvas.width = Math.round(this.scene.width * devicePixelRatio);
    this.canvas.height = Math.round(this.scene.height * devicePixelRatio);
    this.colours = {};
    this.overview = undefined;
  }

  paint() {
    const { pen, scene } = this;
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, scene.width, scene.height);
    pen.textBaseline = "middle";
    pen.font = "11px system-ui, sans-serif";
    this.paintOverview();
    this.paintRuler();
    pen.save();
    pen.beginPath();
    pen.rect(0, HEAD_HEIGHT, scene.width, scene.height);
    pen.clip();
    const first = Math.floor(scene.scroll / ROW_HEIGHT);
    scene.rows.slice(first, first + Math.ceil(scene.height / ROW_HEIGHT)).forEach((row, i) => {
      const top = HEAD_HEIGHT + (first + i) * ROW_HEIGHT - scene.scroll;
      if (row.lane) this.paintLane(row.lane, top);
      else this.paintHeading(row.title, top);
    });
    pen.restore();
  }

  /** How many lanes are at work at each moment, against the most that ever are. */
  measureOverview() {
    const { width, gutter, timeline, rows } = this.scene;
    const scale = (width - gutter) / Math.max(1, timeline.duration_ns);
    const { shares, add } = shading(width - gutter);
    for (const { lane } of rows)
      if (lane && !lane.in_flight && !lane.waits)
        for (const span of lane.spans) add(span, span.start * scale, span.end * scale);
    const most = Math.max(...shares) || 1;
    return shares.map((share) => share / most);
  }

  paintOverview() {
    const { pen } = this;
    const { width, gutter, start, end, timeline } = this.scene;
    const scale = (width - gutter) / Math.max(1, timeline.duration_ns);
    this.use("track");
    pen.fillRect(gutter, 0, width - gutter, STRIP_HEIGHT);
    this.use("faint");
    pen.globalAlpha = 0.45;
    (this.overview ??= this.measureOverview()).forEach((share, x) =>
      pen.fillRect(gutter + x, STRIP_HEIGHT * (1 - share), 1, STRIP_HEIGHT * share),
    );
    pen.globalAlpha = 1;
    this.use("accent");
    const shown = Math.max(2, (end - start) * scale - 1);
    pen.strokeRect(gutter + start * scale + 0.5, 0.5, shown, STRIP_HEIGHT - 1);
  }

  paintRuler() {
    const { pen } = this;
    const { width, height, gutter, start, end } = this.scene;
    const scale = (width - gutter) / (end - start);
    const step = roundStep(Math.max(1, 100 / scale));
    for (let tick = Math.ceil(start / step); tick * step < end; tick++) {
      const x = Math.round(gutter + (tick * step - start) * scale);
      this.use("line");
      pen.fillRect(x, STRIP_HEIGHT + 5, 1, height);
      this.use("faint");
      const label = momentLabel(tick * step, step);
      if (x + 4 + pen.measureText(label).width <= width)
        pen.fillText(label, x + 4, (STRIP_HEIGHT + HEAD_HEIGHT) / 2 + 1);
    }
  }

  /**
   * @param {string} title
   * @param {number} top
   */
  paintHeading(title, top) {
    this.use("track");
    this.pen.fillRect(0, top + 1, this.scene.width, ROW_HEIGHT - 2);
    this.use("ink");
    this.write(title, 6, top + ROW_HEIGHT / 2, this.scene.width - 12);
  }

  /**
   * @param {Lane} lane
   * @param {number} middle
   */
  paintTitle(lane, middle) {
    const { gutter, timeline } = this.scene;
    const isWork = lane.kind !== "ranges" && !lane.in_flight && !lane.waits;
    this.use(lane.in_flight ? "faint" : "ink");
    this.write(lane.title, 14, middle, gutter - (isWork ? 54 : 20));
    if (!isWork || timeline.duration_ns <= 0) return;
    this.use("faint");
    this.pen.textAlign = "right";
    this.pen.fillText(percentLabel(lane.busy_ns / timeline.duration_ns), gutter - 8, middle);
    this.pen.textAlign = "left";
  }

  /**
   * Sets the pen for a span, of which `share` is covered.
   * @param {Lane} lane
   * @param {Span} span
   * @param {number} share
   */
  useSpan(lane, span, share) {
    const { search, timeline } = this.scene;
    const matches = !search || spanName(timeline, lane, span).toLowerCase().includes(search);
    this.use(lane.waits ? "wait" : (lane.pipe ?? this.nameColours[span.name]));
    this.pen.globalAlpha = (matches ? 1 : 0.12) * (0.2 + 0.8 * Math.min(1, share));
    return matches;
  }

  /**
   * @param {Lane} lane
   * @param {number} top
   */
  paintLane(lane, top) {
    const { pen, scene } = this;
    const { gutter, start, end } = scene;
    const width = scene.width - gutter;
    const scale = width / (end - start);
    const inset = lane.in_flight || lane.waits ? 7 : 2;
    const [y, height, middle] = [top + inset, ROW_HEIGHT - 2 * inset, top + ROW_HEIGHT / 2];
    const { shares, owners, add } = shading(width);
    this.paintTitle(lane, middle);
    for (let i = firstSpanFrom(lane, start); lane.spans[i]?.start <= end; i++) {
      const span = lane.spans[i];
      const left = Math.max(0, (span.start - start) * scale);
      const right = Math.min(width, (span.end - start) * scale);
      if (right - left < NARROWEST_BOX) {
        add(span, left, right);
        continue;
      }
      const matches = this.useSpan(lane, span, span.covered / (span.end - span.start));
      pen.fillRect(gutter + left, y, right - left - 0.7, height);
      pen.globalAlpha = 1;
      if (inset > 2 || !matches || right - left < 34) continue;
      this.use(span.count > 1 ? "ink" : "on-span");
      const name =
        lane.kind === "stages" ? `tile ${span.detail}` : spanName(scene.timeline, lane, span);
      const text = span.count > 1 ? `${countLabel(span.count)} merged` : name;
      this.write(text, gutter + left + 4, middle, right - left - 8);
    }
    owners.forEach((span, x) => {
      this.useSpan(lane, span, shares[x]);
      pen.fillRect(gutter + x, y, 1, height);
    });
    pen.globalAlpha = 1;
    const { hovered } = scene;
    if (!hovered || spanNear(lane, (hovered.start + hovered.end) / 2, 0) !== hovered) return;
    const left = Math.max(0, (hovered.start - start) * scale);
    this.use("ink");
    pen.strokeRect(
      gutter + left,
      y - 0.5,
      Math.min(width, (hovered.end - start) * scale) - left,
      height + 1,
    );
  }
}
