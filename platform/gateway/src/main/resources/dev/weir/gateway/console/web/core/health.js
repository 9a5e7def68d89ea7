// The header's health, and the banner that tells of problems and of a lost server.
import { get } from './api.js';
import { h, refill } from './dom.js';
import { watchFigures } from './figures.js';
import { clock } from './format.js';
import { poll } from './poll.js';
import { badge } from '../widgets/badge.js';

const PATIENCE = 5000;

export function showHealth() {
  const forever = new AbortController().signal;
  const banner = document.getElementById('banner');
  let lostAt = null;
  watchFigures(forever, figures => refill(document.getElementById('name'), figures.name));
  poll(forever, async () => {
    const health = await get('/health', {}, AbortSignal.timeout(PATIENCE)).catch(() => null);
    lostAt = health ? null : lostAt ?? Date.now();
    const { state, problems } = health ?? {
      state: 'OFFLINE',
      problems: [`Lost the server at ${clock(lostAt)}. What you see is from before then. Trying again each second.`],
    };
    document.body.dataset.health = state;
    refill(document.getElementById('health'), badge(state));
    refill(banner, problems.map(problem => h('p', {}, problem)));
  });
}
