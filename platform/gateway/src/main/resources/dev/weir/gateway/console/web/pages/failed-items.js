// The items that nodes of topologies have failed on.
import { get, post } from '../core/api.js';
import { h } from '../core/dom.js';
import { clock, count, firstLine, text } from '../core/format.js';
import { poll } from '../core/poll.js';
import { confirm } from '../widgets/confirm.js';
import { button, card, hint } from '../widgets/controls.js';
import { grid } from '../widgets/grid.js';
import { notice } from '../widgets/notice.js';

const MOST_NODES = 10;
const MOST_OF_A_NODE = 20;

export function failedItems(signal) {
  const [trouble, outcome] = [notice(), notice()];
  const list = grid('Failed items', 'No node has a failed item.');
  const more = hint();

  const action = (verb, failed, isAgreed) => button(verb, () => outcome.run(async () => {
    if (!await isAgreed()) return;
    await post(`/components/${verb.toLowerCase()}`, { id: failed.node, item: failed.id });
    refresh();
  }), { 'aria-label': `${verb} item ${failed.id} of ${failed.node}` });

  const columns = [
    { title: 'Node', cell: failed => failed.node },
    { title: 'Time', kind: 'quiet', cell: failed => clock(failed.time) },
    { title: 'Item', kind: 'code', cell: failed => text(failed.item) },
    { title: 'Error', kind: 'wide prose', cell: failed => firstLine(failed.error) },
    {
      title: 'Action',
      kind: 'actions',
      cell: failed => [
        action('Retry', failed, () => true),
        action('Discard', failed, () => confirm('Discard', h('p', {}, `Forget this item of ${failed.node}?`))),
      ],
    },
  ];

  const refresh = poll(signal, async () => {
    const nodes = (await get('/components/running', {}, signal)).filter(node => node.failed > 0);
    const lists = await Promise.all(nodes.slice(0, MOST_NODES).map(async ({ id }) =>
      (await get('/components/failed', { id, nb: MOST_OF_A_NODE }, signal)).map(failed => ({ ...failed, node: id }))));
    const rows = lists.flat();
    const total = nodes.reduce((sum, node) => sum + node.failed, 0);
    list.update(columns, rows, failed => `${failed.node} ${failed.id}`);
    more.hidden = rows.length >= total;
    more.textContent = `${count(rows.length)} of ${count(total)} are shown, the oldest of each node first.`;
  }, trouble);

  more.hidden = true;
  return card({ title: 'Failed items' }, trouble.element, outcome.element, list.element, more);
}
