package dev.weir;

/** A business answer such as "sold out". It undoes its unit and is never retried. It has no stack trace. */
public class Refusal extends RuntimeException {
    public Refusal(String reason) {
        super(reason, null, false, false);
    }
}
