/* A table that sorts and filters. It makes rows only as they scroll into view. */

/**
 * @template T
 * @typedef {object} Column
 * @property {string} title
 * @property {(item: T) => string | number | null | undefined} value Null or undefined is unknown.
 * @property {(value: number) => string} [label] Makes it a column of numbers.
 * @property {(item: T) => string} [why] For an unknown.
 * @property {(item: T, text: string) => Child} [show] In place of the bare text.
 * @property {boolean} [wide] It takes the room that is left, and is cut if that is too little.
 */

const ROWS_AT_A_TIME = 100;

/** @template T */
class Table {
  /**
   * A column that is unknown for every item is left out.
   * @param {T[]} items
   * @param {Column<T>[]} columns
   * @param {(item: T) => void} [choose] Called on a click or Enter.
   */
  constructor(items, columns, choose) {
    this.items = items;
    this.columns = columns.filter((column) => items.some((item) => column.value(item) != null));
    this.choose = choose;
    /** @type {T | undefined} */
    this.chosen = undefined;
    /** @type {T[]} */
    this.matches = [];
    /** @type {Map<T, string>} */
    this.searchTexts = new Map();
    this.order = { column: -1, sign: 1 };

    this.filter = html("input", { type: "search", placeholder: "Filter", "aria-label": "Filter" });
    this.filter.oninput = () => this.refresh();
    this.count = html("span", { class: "count", role: "status" });
    this.tools = [this.count, this.filter];
    this.heads = this.columns.map((column, index) => {
      const sort = button(column.title, `Sort by ${column.title}`, () => this.sortBy(index));
      return html("th", { class: column.label ? "number" : "", scope: "col" }, sort);
    });
    this.body = html("tbody");
    const table = html("table", {}, html("thead", {}, html("tr", {}, ...this.heads)), this.body);
    this.element = html("div", { class: "rows" }, table);
    this.element.onscroll = ({ currentTarget }) => {
      const { scrollTop, clientHeight, scrollHeight } = /** @type {Element} */ (currentTarget);
      if (scrollTop + 2 * clientHeight > scrollHeight) this.addRows();
    };
    this.refresh();
  }

  /**
   * Numbers start with the largest, and a second call reverses the order.
   * @param {number} column
   */
  sortBy(column) {
    const firstSign = this.columns[column].label ? -1 : 1;
    this.order = { column, sign: column === this.order.column ? -this.order.sign : firstSign };
    for (const head of this.heads) head.removeAttribute("aria-sort");
    this.heads[column].setAttribute("aria-sort", this.order.sign > 0 ? "ascending" : "descending");
    this.refresh();
  }

  /** @param {T} item */
  mark(item) {
    this.chosen = item;
    [...this.body.rows].forEach((row, i) =>
      row.classList.toggle("chosen", this.matches[i] === item),
    );
  }

  /** @param {T} item */
  searchTextOf(item) {
    let text = this.searchTexts.get(item);
    if (text === undefined) {
      const words = this.columns.filter((column) => !column.label).map((c) => c.value(item) ?? "");
      this.searchTexts.set(item, (text = words.join(" ").toLowerCase()));
    }
    return text;
  }

  refresh() {
    const words = this.filter.value.toLowerCase().split(/\s+/).filter(Boolean);
    this.matches = this.items.filter((item) =>
      words.every((word) => this.searchTextOf(item).includes(word)),
    );
    const column = this.columns[this.order.column];
    if (column)
      this.matches.sort((first, second) => {
        const a = column.value(first);
        const b = column.value(second);
        /* Unknowns come last in either order. */
        if (a == null || b == null) return Number(a == null) - Number(b == null);
        return this.order.sign * (column.label ? +a - +b : compareTexts(String(a), String(b)));
      });
    const all = pluralLabel(this.items.length, "row");
    this.count.textContent = words.length ? `${countLabel(this.matches.length)} of ${all}` : all;
    this.body.replaceChildren();
    if (this.element.isConnected) this.element.scrollTop = 0;
    this.addRows();
  }

  addRows() {
    const first = this.body.rows.length;
    for (const item of this.matches.slice(first, first + ROWS_AT_A_TIME)) {
      const row = html("tr", {}, ...this.columns.map((column) => tableCell(column, item)));
      row.classList.toggle("chosen", item === this.chosen);
      if (this.choose) {
        row.tabIndex = 0;
        row.onclick = () => this.choose?.(item);
        row.onkeydown = (event) => void (event.key === "Enter" && row.click());
      }
      this.body.append(row);
    }
  }
}

/**
 * @template T
 * @param {Column<T>} column
 * @param {T} item
 */
function tableCell(column, item) {
  const value = column.value(item);
  const kind = column.label ? "number" : column.wide ? "wide" : "";
  if (value == null) {
    const title = `Unknown: ${column.why?.(item) ?? "not recorded"}`;
    return html("td", { class: `${kind} faint`, title }, "?");
  }
  const text = column.label ? column.label(+value) : String(value);
  const cell = html("td", { class: kind }, column.show ? column.show(item, text) : text);
  if (column.wide) cell.title = text;
  return cell;
}
