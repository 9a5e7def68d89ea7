// Stopping, starting and removing nodes.
import { post } from '../core/api.js';
import { h } from '../core/dom.js';
import { count } from '../core/format.js';
import { badge } from '../widgets/badge.js';
import { confirm } from '../widgets/confirm.js';
import { button, card } from '../widgets/controls.js';
import { grid } from '../widgets/grid.js';
import { notice } from '../widgets/notice.js';
import { nodeSwitch } from '../widgets/switches.js';

export function nodes(changed) {
  const outcome = notice();
  const list = grid('Nodes', 'No nodes.');

  async function removeNode(id) {
    if (!await confirm('Remove', h('p', {}, `Remove ${id}, with its state, its bindings and the items that wait for it?`))) return;
    await post('/components/remove', { id });
    changed();
  }

  const columns = [
    { title: 'Node', kind: 'wide', cell: node => [node.id, node.problem && h('small', { class: 'problem' }, node.problem)] },
    { title: 'Type', kind: 'quiet', cell: node => node.type },
    { title: 'State', cell: node => badge(node.activity) },
    { title: 'Waiting', kind: 'number', cell: node => count(node.waiting) },
    {
      title: 'Action',
      kind: 'actions',
      cell: ({ id, activity }) => [
        nodeSwitch(id, activity, outcome, changed),
        button('Remove', () => outcome.run(() => removeNode(id)), { 'aria-label': `Remove node ${id}` }),
      ],
    },
  ];

  return {
    element: card({ title: 'Nodes' }, outcome.element, list.element),
    update: running => list.update(columns, running, node => node.id),
  };
}
