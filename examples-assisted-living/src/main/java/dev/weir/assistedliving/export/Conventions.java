package dev.weir.assistedliving.export;

import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Settles how a file is to be read, from the file and the flags. Where they leave it open or disagree, it refuses. */
record Conventions(String source, Layout layout) {
    private static final String DATES = "--dates day-first or --dates month-first";

    Unit unit(@Nullable Unit flag) {
        Unit named = Unit.namedIn(layout.levelName()).orElse(flag);
        if (named == null) {
            throw new ExportException(
                    source, "the header gives no unit. Say which it is, with --unit mg/dL or --unit mmol/L.");
        }
        if (flag != null && named != flag) {
            throw new ExportException(
                    source,
                    "the header says " + named + ", but --unit says " + flag
                            + ". Leave --unit out, or correct the header.");
        }
        return named;
    }

    DateOrder dateOrder(@Nullable DateOrder flag) {
        if (flag != null) {
            Optional<Entry> against = first(time -> time.fitsOnly(flag.opposite()));
            if (against.isPresent() && first(time -> time.fitsOnly(flag)).isEmpty()) {
                throw refusal(against.get(), "cannot be " + flag + ", as --dates says.");
            }
            return flag;
        }
        Optional<Entry> dayFirst = first(time -> time.fitsOnly(DateOrder.DAY_FIRST));
        Optional<Entry> monthFirst = first(time -> time.fitsOnly(DateOrder.MONTH_FIRST));
        if (dayFirst.isPresent() && monthFirst.isPresent()) {
            throw refusal(
                    monthFirst.get(),
                    "is month-first, but line " + dayFirst.get().line() + " is day-first. Say which is right, with "
                            + DATES + ".");
        }
        if (dayFirst.isEmpty() && monthFirst.isEmpty()) {
            Optional<Entry> doubtful = first(time -> !Objects.equals(time.dayFirst(), time.monthFirst()));
            if (doubtful.isPresent()) {
                throw refusal(
                        doubtful.get(),
                        "may be day-first or month-first, and no other date settles it. Add " + DATES + ".");
            }
        }
        Optional<Entry> shortYear = first(Timestamp::mayBeYearFirst);
        if (shortYear.isPresent()
                && first(time -> time.isReadable() && !time.mayBeYearFirst()).isEmpty()) {
            throw refusal(
                    shortYear.get(),
                    "may start with its year. If it does not, add " + DATES + "; if it does, write the years in full.");
        }
        return monthFirst.isPresent() ? DateOrder.MONTH_FIRST : DateOrder.DAY_FIRST;
    }

    /** Times with an offset and times without one cannot be put in order. */
    void checkZones() {
        Optional<Entry> zoned = first(time -> time.isReadable() && time.zoned());
        Optional<Entry> local = first(time -> time.isReadable() && !time.zoned());
        if (zoned.isPresent() && local.isPresent()) {
            throw refusal(
                    zoned.get(),
                    "has an offset from UTC, but line " + local.get().line()
                            + " has none. Give one to all times, or to none.");
        }
    }

    private Optional<Entry> first(Predicate<Timestamp> test) {
        return layout.entries().stream()
                .filter(entry -> test.test(entry.timestamp()))
                .findFirst();
    }

    private ExportException refusal(Entry entry, String problem) {
        return new ExportException(source, entry.line(), Entry.quoted(entry.time()) + " " + problem);
    }
}
