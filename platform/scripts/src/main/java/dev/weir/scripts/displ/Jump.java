package dev.weir.scripts.displ;

/** Leaves a loop, one turn of it, or the section. */
@SuppressWarnings("StaticAssignmentOfThrowable") // They have no trace and no state.
final class Jump extends RuntimeException {
    static final Jump BREAK = new Jump();
    static final Jump CONTINUE = new Jump();
    static final Jump RETURN = new Jump();

    private Jump() {
        super(null, null, false, false);
    }
}
