// A table that is updated in place, so that focus and selected text outlast each refresh.
import { fill, h, refill } from '../core/dom.js';
import { text } from '../core/format.js';
import { hint } from './controls.js';

const MOST_FIELDS = 12;

/** A column is { title, cell: row => children, kind }, and its kind is a class: number, code, quiet, wide, prose or actions. */
export function grid(label, empty) {
  const head = h('tr');
  const body = h('tbody');
  const table = h('table', { 'aria-label': label, hidden: true }, h('thead', {}, head), body);
  const nothing = hint('Loading…');
  let lines = new Map();

  function update(columns, rows, key) {
    refill(head, columns.map(column => h('th', { scope: 'col', class: column.kind }, column.title)));
    const next = new Map(rows.map(row => [key(row), lines.get(key(row)) ?? h('tr')]));
    lines.forEach((line, id) => next.has(id) || line.remove());
    rows.forEach((row, place) => {
      const line = next.get(key(row));
      if (line.cells.length !== columns.length) fill(line, columns.map(() => h('td')));
      columns.forEach((column, index) => {
        line.cells[index].className = column.kind ?? '';
        line.cells[index].dataset.title = column.title;
        refill(line.cells[index], column.cell(row));
      });
      if (body.rows[place] !== line) body.insertBefore(line, body.rows[place] ?? null);
    });
    lines = next;
    table.hidden = rows.length === 0;
    nothing.hidden = rows.length > 0;
    refill(nothing, empty);
  }

  return { element: h('div', { class: 'grid' }, table, nothing), update };
}

/** The columns for rows' values: one for each field if all are objects with few between them, or else one for all. */
export function valueColumns(rows) {
  const isObject = value => value !== null && typeof value === 'object' && !Array.isArray(value);
  const names = rows.every(row => isObject(row.value)) ? [...new Set(rows.flatMap(row => Object.keys(row.value)))] : [];
  const column = (title, of) => ({
    title,
    kind: rows.every(row => typeof (of(row) ?? 0) === 'number') ? 'number' : 'code',
    cell: row => text(of(row)),
  });
  return names.length === 0 || names.length > MOST_FIELDS
    ? [column('Value', row => row.value)]
    : names.map(name => column(name, row => (Object.hasOwn(row.value, name) ? row.value[name] : undefined)));
}
