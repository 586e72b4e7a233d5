/* A timeline's card, and what the wheel, the pointer and the keys do to it. */

const TALLEST_TIMELINE = 640;
const SHORTEST_WINDOW_NS = 10;
const TIMELINE_HELP =
  "Wheel or W and S zoom; drag or A and D pan; a double click fits a span; 0 shows all. " +
  "A percentage is the lane's busy share.";

class Timeline {
  /**
   * @param {PackedTimeline} timeline
   * @param {(run: number) => void} chooseRun Called on a click on a span that a run describes.
   */
  constructor(timeline, chooseRun) {
    this.lanes = timeline.lanes.map(unpackLane);
    this.whole = Math.max(timeline.duration_ns, SHORTEST_WINDOW_NS);
    this.chooseRun = chooseRun;
    const rows = this.lanes.flatMap((lane, i) => [
      ...(lane.group === this.lanes[i - 1]?.group ? [] : [{ title: lane.group }]),
      { title: lane.title, lane },
    ]);
    const fullHeight = HEAD_HEIGHT + rows.length * ROW_HEIGHT;
    const height = Math.min(fullHeight, TALLEST_TIMELINE);
    this.scrolls = height < fullHeight;
    /** @type {Scene} */
    this.scene = {
      timeline,
      rows,
      height,
      start: 0,
      end: this.whole,
      width: 0,
      gutter: 0,
      scroll: 0,
      search: "",
    };
    /** @type {{x: number, y: number, start: number, scroll: number, moved: boolean} | undefined} */
    this.drag = undefined;
    /** Where the keys zoom: the pointer's share of the width, or the middle. */
    this.anchor = 0.5;
    this.isPaintDue = false;

    this.canvas = html("canvas", {
      tabindex: 0,
      role: "img",
      "aria-label": `Timeline. ${TIMELINE_HELP}`,
    });
    this.canvas.style.height = `${height}px`;
    this.painter = new TimelinePainter(this.canvas, this.scene);
    const content = html("div", {}, this.canvas);
    content.style.height = `${fullHeight}px`;
    this.element = html("div", { class: "lanes" }, content);
    this.element.style.height = `${height}px`;
    this.window = html("span", { class: "count", role: "status" });
    this.show(0, this.whole);
    this.listen();
  }

  listen() {
    const { canvas, scene } = this;
    new ResizeObserver(() => this.resize()).observe(canvas);
    canvas.addEventListener("themechange", () => this.resize());
    this.element.onscroll = () => {
      scene.scroll = this.element.scrollTop;
      this.repaint();
    };
    canvas.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    canvas.onkeydown = (event) => this.onKey(event);
    canvas.onpointerdown = (event) => this.onPress(event);
    canvas.onpointermove = (event) => (this.drag ? this.onDrag(event) : this.onHover(event));
    canvas.onpointerup = (event) => this.onRelease(event);
    canvas.onpointercancel = canvas.onpointerleave = () => {
      this.drag = scene.hovered = undefined;
      this.anchor = 0.5;
      hideTooltip();
      this.repaint();
    };
    canvas.ondblclick = (event) => {
      const span = this.under(event)?.span;
      const length = span ? span.end - span.start : 0;
      if (span) this.show(span.start - length / 8, length * 1.25);
    };
  }

  resize() {
    this.scene.width = this.canvas.clientWidth;
    this.scene.gutter = Math.round(Math.min(190, this.scene.width / 3));
    if (this.scene.width === 0) return;
    this.painter.reset();
    this.painter.paint();
  }

  repaint() {
    if (this.isPaintDue) return;
    this.isPaintDue = true;
    requestAnimationFrame(() => {
      this.isPaintDue = false;
      if (this.scene.width > 0) this.painter.paint();
    });
  }

  get length() {
    return this.scene.end - this.scene.start;
  }

  /**
   * @param {number} start
   * @param {number} length
   */
  show(start, length) {
    length = Math.min(Math.max(length, SHORTEST_WINDOW_NS), this.whole);
    start = Math.min(Math.max(start, 0), this.whole - length);
    Object.assign(this.scene, { start, end: start + length });
    const step = Math.max(1, length / 100);
    this.window.textContent = `${momentLabel(start, step)} to ${momentLabel(start + length, step)}`;
    this.repaint();
  }

  /**
   * @param {number} factor Of the window's length.
   * @param {number} anchor The share of the width that stays where it is.
   */
  zoom(factor, anchor) {
    const length = Math.max(this.length * factor, SHORTEST_WINDOW_NS);
    this.show(this.scene.start + anchor * (this.length - length), length);
  }

  /** @param {number} share Of the window. */
  pan(share) {
    this.show(this.scene.start + share * this.length, this.length);
  }

  /** @param {number} pixels */
  shareOf(pixels) {
    return pixels / (this.scene.width - this.scene.gutter);
  }

  /**
   * How far along the lanes the pointer is: below 0 over their titles.
   * @param {MouseEvent} event
   */
  placeOf(event) {
    return this.shareOf(event.offsetX - this.scene.gutter);
  }

  /** @param {MouseEvent} event */
  under(event) {
    const { rows, scroll, start } = this.scene;
    const lane = rows[Math.floor((event.offsetY - HEAD_HEIGHT + scroll) / ROW_HEIGHT)]?.lane;
    if (!lane || event.offsetY < HEAD_HEIGHT || this.placeOf(event) < 0) return undefined;
    const time = start + this.placeOf(event) * this.length;
    const span = spanNear(lane, time, this.shareOf(3) * this.length);
    return span && { lane, span };
  }

  /** @param {WheelEvent} event */
  onWheel(event) {
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    const isSideways = Math.abs(event.deltaX) > Math.abs(event.deltaY);
    /* With nothing to zoom out to, the wheel scrolls the page on past the timeline. */
    const isSpent = !isSideways && event.deltaY > 0 && this.length >= this.whole;
    if (this.placeOf(event) < 0 || isSpent) return;
    event.preventDefault();
    hideTooltip();
    if (isSideways) this.pan(this.shareOf(event.deltaX * pixels));
    else this.zoom(2 ** ((event.deltaY * pixels) / 240), this.placeOf(event));
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    /** @type {[string[], () => void][]} */
    const bindings = [
      [["w", "+", "="], () => this.zoom(1 / 2, this.anchor)],
      [["s", "-", "_"], () => this.zoom(2, this.anchor)],
      [["a", "arrowleft"], () => this.pan(-1 / 4)],
      [["d", "arrowright"], () => this.pan(1 / 4)],
      [["0", "escape"], () => this.show(0, this.whole)],
    ];
    const act = bindings.find(([keys]) => keys.includes(event.key.toLowerCase()))?.[1];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    hideTooltip();
    act();
  }

  /** @param {PointerEvent} event */
  onPress(event) {
    if (event.button !== 0) return;
    const { start, scroll } = this.scene;
    this.drag = { x: event.offsetX, y: event.offsetY, start, scroll, moved: false };
    this.canvas.setPointerCapture(event.pointerId);
    this.onDrag(event);
  }

  /** @param {PointerEvent} event */
  onDrag(event) {
    const { drag } = this;
    if (!drag) return;
    if (drag.y < STRIP_HEIGHT) {
      this.show(this.placeOf(event) * this.whole - this.length / 2, this.length);
      return;
    }
    drag.moved ||= Math.hypot(event.offsetX - drag.x, event.offsetY - drag.y) > 3;
    if (!drag.moved) return;
    hideTooltip();
    this.element.scrollTop = drag.scroll + drag.y - event.offsetY;
    this.show(drag.start + this.shareOf(drag.x - event.offsetX) * this.length, this.length);
  }

  /** @param {PointerEvent} event */
  onRelease(event) {
    const clicked = this.drag && !this.drag.moved && this.under(event);
    this.drag = undefined;
    if (!clicked || clicked.lane.kind === "stages") return;
    const { run } = this.scene.timeline.names[clicked.span.name];
    if (run >= 0) this.chooseRun(run);
  }

  /** @param {PointerEvent} event */
  onHover(event) {
    const found = this.under(event);
    this.anchor = Math.max(0, this.placeOf(event));
    if (found) showTooltip(event, spanDetails(this.scene.timeline, found.lane, found.span));
    else hideTooltip();
    if (found?.span !== this.scene.hovered) this.repaint();
    this.scene.hovered = found?.span;
  }
}

/**
 * @param {string} id
 * @param {PackedTimeline} timeline
 * @param {string} source
 * @param {(run: number) => void} chooseRun
 */
function timelineCard(id, timeline, source, chooseRun) {
  const view = new Timeline(timeline, chooseRun);
  const search = html("input", {
    type: "search",
    placeholder: "Highlight",
    "aria-label": "Highlight",
  });
  search.oninput = () => {
    view.scene.search = search.value.trim().toLowerCase();
    view.repaint();
  };
  const tools = [
    sourceBadge(source),
    view.window,
    timeline.names.length > 0 && search,
    button("+", "Zoom in", () => view.zoom(1 / 2, 0.5)),
    button("−", "Zoom out", () => view.zoom(2, 0.5)),
    button("All", "Show all", () => view.show(0, view.whole)),
  ];
  return card(
    id,
    "Timeline",
    tools,
    view.element,
    timeline.warning && html("p", { class: "note warning" }, timeline.warning),
    note(timelineCaveats(timeline, view.lanes), view.scrolls && " Scroll for more lanes."),
    note(TIMELINE_HELP),
  );
}
