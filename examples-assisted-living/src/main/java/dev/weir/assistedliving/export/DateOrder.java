package dev.weir.assistedliving.export;

import java.util.Locale;

/** How to read a date such as 01/02/2025. */
public enum DateOrder {
    DAY_FIRST,
    MONTH_FIRST;

    DateOrder opposite() {
        return this == DAY_FIRST ? MONTH_FIRST : DAY_FIRST;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
