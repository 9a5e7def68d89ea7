package dev.weir.scripts.displ;

import java.util.BitSet;

/** A fixed number of bits. */
record Bitword(int size, BitSet bits) {
    static Bitword filled(int size, boolean value) {
        BitSet bits = new BitSet(size);
        bits.set(0, size, value);
        return new Bitword(size, bits);
    }

    static Bitword parse(String digits) {
        BitSet bits = new BitSet(digits.length());
        for (int at = 0; at < digits.length(); at++) {
            if (digits.charAt(at) == '1') {
                bits.set(at);
            } else if (digits.charAt(at) != '0') {
                throw Values.expected("only 0 and 1", digits);
            }
        }
        return new Bitword(digits.length(), bits);
    }

    Bitword copy() {
        return new Bitword(size, (BitSet) bits.clone());
    }

    /** Bit 0 comes first. */
    String digits() {
        StringBuilder digits = new StringBuilder("0".repeat(size));
        bits.stream().forEach(at -> digits.setCharAt(at, '1'));
        return digits.toString();
    }
}
