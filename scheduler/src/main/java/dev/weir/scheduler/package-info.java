/** Orders, queues, shedding, waits and the beats of timers. It has no thread, clock or I/O: time is handed in. */
@NullMarked
package dev.weir.scheduler;

import org.jspecify.annotations.NullMarked;
