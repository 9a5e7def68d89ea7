// A stream's latest entries, and a chart of one of their fields.
import { Lost, get } from '../core/api.js';
import { h, href, refill } from '../core/dom.js';
import { clock, count } from '../core/format.js';
import { poll } from '../core/poll.js';
import { decrypter } from '../core/decrypt.js';
import { drawChart } from '../widgets/chart.js';
import { button, card, field, hint } from '../widgets/controls.js';
import { grid, valueColumns } from '../widgets/grid.js';
import { notice } from '../widgets/notice.js';
import { picker } from '../widgets/picker.js';
import { policyCard } from './policy.js';

const AT_A_TIME = 200;
const CHARTED = 1000;
const LISTED = 100;
const POLLS_A_LISTING = 5;

/** The numbers and booleans in a value, by their paths. */
function measures(value, path = '') {
  if (typeof value === 'number' || typeof value === 'boolean') return [[path || 'value', value]];
  if (value === null || typeof value !== 'object' || Array.isArray(value)) return [];
  return Object.entries(value).flatMap(([name, inner]) => measures(inner, path ? `${path}.${name}` : name));
}

/** By time if the entries have more than one, and otherwise by position. */
function series(lines, name) {
  const having = lines.filter(line => line.measures.has(name));
  const isTimed = having.some(line => line.time !== having[0].time);
  return {
    name,
    isBoolean: having.every(line => typeof line.measures.get(name) === 'boolean'),
    formatX: isTimed ? clock : position => count(Math.round(position)),
    points: having
      .map(line => ({ x: isTimed ? Date.parse(line.time) : line.position, y: Number(line.measures.get(name)) }))
      .sort((one, other) => one.x - other.x),
  };
}

const columns = lines => [
  { title: 'Position', kind: 'number quiet', cell: line => count(line.position) },
  lines[0]?.time
    ? { title: 'Time', kind: 'quiet', cell: line => h('time', { title: line.time }, clock(line.time)) }
    : { title: 'Composite', cell: ({ composite: id }) => h('a', { href: href('composites', { id }) }, `#${id}`) },
  ...valueColumns(lines),
];

function tail(stream, signal, hasPolicy) {
  const decrypt = decrypter(() => get('/policy/keys', { stream }, signal));
  const trouble = notice();
  const entries = grid('Entries', 'Nothing has come yet.');
  const measure = h('select', { onchange: () => chart() });
  const measureField = field('Chart', measure);
  const plot = h('div', { class: 'chart' });
  const sampling = hint(`Entries come faster than they are shown: these are the last ${AT_A_TIME} of each second.`);
  const hold = button('Hold', () => {
    held = !held;
    hold.textContent = held ? 'Follow' : 'Hold';
  });
  let lines = [];
  let position = 0;
  let held = false;
  let isSecured = false;
  let refusal;

  /** Each denial is audited, so it asks again only when the policy has changed. */
  async function look() {
    if (refusal) throw refusal;
    try {
      const next = await get('/console/tail', { stream, after: position }, signal);
      const values = hasPolicy && await decrypt(next.lines.map(line => line.value));
      return values ? { ...next, lines: next.lines.map((line, at) => ({ ...line, value: values[at] })) } : next;
    } catch (error) {
      if (isSecured && !(error instanceof Lost)) refusal = error;
      throw error;
    }
  }

  function chart() {
    const names = [...new Set(lines.flatMap(line => [...line.measures.keys()]))];
    const name = names.includes(measure.value) ? measure.value : names[0];
    measureField.hidden = plot.hidden = name === undefined;
    if (plot.hidden) return;
    refill(measure, names.map(each => h('option', { value: each }, each)));
    measure.value = name;
    drawChart(plot, series(lines, name));
  }

  poll(signal, async () => {
    const next = held ? null : await look();
    if (held) return;
    sampling.hidden = position === 0 || next.lines.length < AT_A_TIME;
    const earlier = next.position < position ? [] : lines;
    position = next.position < position ? 0 : next.position;
    lines = [...earlier, ...next.lines.map(line => ({ ...line, measures: new Map(measures(line.value)) }))].slice(-CHARTED);
    const listed = lines.slice(-LISTED).reverse();
    entries.update(columns(listed), listed, line => line.position);
    chart();
  }, trouble);

  addEventListener('resize', chart, { signal });
  sampling.hidden = measureField.hidden = plot.hidden = true;
  const access = hasPolicy && policyCard(stream, signal, policy => {
    isSecured = policy.secured;
    refusal = undefined;
  });
  return [access, card({ title: stream, tools: [measureField, hold], start: true }, trouble.element, plot, sampling, entries.element)];
}

export function streamsPage({ params, signal, serves }) {
  const chosen = params.get('name');
  const trouble = notice();
  const streams = picker('streams', 'streams', chosen);
  const why = serves('/topologies')
    ? 'Choose a stream. Looking at a node’s output switches the node on.'
    : 'Choose a stream. The engine keeps those that programs emit to, but not what is submitted.';
  let polls = 0;
  poll(signal, async () => {
    if (polls++ % POLLS_A_LISTING === 0) streams.update((await get('/console/streams', {}, signal)).map(name => ({ name })));
  }, trouble);
  return h('div', { class: 'split' },
    streams.element,
    h('div', {}, trouble.element, chosen ? tail(chosen, signal, serves('/policy')) : card({ title: 'Streams' }, hint(why))));
}
