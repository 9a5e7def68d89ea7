package dev.weir;

/** How a composite ended. */
public enum Status {
    /** Every unit that was triggered committed. */
    COMPLETED,
    /** Every required unit committed, and an optional one failed or was shed. */
    PARTIAL,
    /** It was dropped under overload before anything committed. */
    SHED,
    /** It failed or was asked to roll back, and all that it committed has been compensated. */
    ROLLED_BACK,
    /** No composite began: the batch's producer had already passed its position. */
    REPEATED
}
