// Keeps a part of the page up to date.
import { Lost } from './api.js';

const PERIOD = 1000;

/**
 * Runs a task now, and again a second after each end while the tab is in view, until the signal aborts. A refusal goes
 * to the notice; a lost server is the banner's to tell. Returns a function that has it run again at once.
 */
export function poll(signal, task, notice) {
  let wake = () => {};
  let hurried = true;
  (async () => {
    while (!signal.aborted) {
      if (hurried || !document.hidden) {
        hurried = false;
        try {
          await task();
          notice?.clear();
        } catch (error) {
          if (!(error instanceof Lost)) notice?.fail(error.message);
        }
      }
      if (!hurried) await new Promise(resolve => setTimeout(wake = resolve, PERIOD));
    }
  })();
  return () => {
    hurried = true;
    wake();
  };
}
