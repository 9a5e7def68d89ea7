package dev.weir.scheduler;

import org.jspecify.annotations.Nullable;

/** A queue linked through its tasks, so that adding and removing allocate nothing and search nothing. */
final class TaskList {
    private @Nullable Task head;
    private @Nullable Task tail;

    @Nullable
    Task head() {
        return head;
    }

    void add(Task task) {
        task.list = this;
        task.previous = tail;
        if (tail == null) {
            head = task;
        } else {
            tail.next = task;
        }
        tail = task;
    }

    void remove(Task task) {
        if (task.previous == null) {
            head = task.next;
        } else {
            task.previous.next = task.next;
        }
        if (task.next == null) {
            tail = task.previous;
        } else {
            task.next.previous = task.previous;
        }
        task.list = null;
        task.previous = null;
        task.next = null;
    }
}
