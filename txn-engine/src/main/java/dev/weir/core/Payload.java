package dev.weir.core;

/** A user's value inside one of the core's own rows: its bytes, and the codebook's code for their name and shape. */
@SuppressWarnings("ArrayRecordComponent") // Payloads are never compared.
record Payload(int code, byte[] bytes) {}
