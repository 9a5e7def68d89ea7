// A line that tells how an action went, beside the control that started it.
import { h, refill } from '../core/dom.js';

export function notice() {
  const element = h('p', { class: 'notice', role: 'status' });
  const say = (tone, message) => {
    element.className = `notice ${tone}`;
    refill(element, message || null);
  };
  return {
    element,
    clear: () => say('', null),
    fail: message => say('bad', message),

    /** Runs an action, and shows what it returns or throws. */
    async run(action) {
      try {
        say('good', await action());
      } catch (error) {
        say('bad', error.message);
      }
    },
  };
}
