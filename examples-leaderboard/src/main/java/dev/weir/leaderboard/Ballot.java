package dev.weir.leaderboard;

/**
 * A vote as it was sent, not yet validated. It is parsed at the edge into two numbers, because the engine keeps it for
 * as long as the vote can be disqualified.
 *
 * @param phone ten digits, or {@link #NO_PHONE}
 * @param contestant a contestant's number, or {@link #NOBODY}
 */
public record Ballot(long phone, int contestant) {
    public static final long NO_PHONE = -1;
    public static final int NOBODY = 0;

    private static final int PHONE_DIGITS = 10;
    private static final long COUNTRY_CODE = 10_000_000_000L;

    public static Ballot parse(CharSequence phone, CharSequence contestant) {
        return new Ballot(parsePhone(phone), parseContestant(contestant));
    }

    /** Ten ASCII digits, perhaps after 1 or +1, with any spaces, dots, dashes and parentheses among them. */
    static long parsePhone(CharSequence typed) {
        long number = 0;
        int digits = 0;
        boolean plus = false;
        for (int i = 0, length = typed.length(); i < length; i++) {
            char c = typed.charAt(i);
            if (isDigit(c) && digits <= PHONE_DIGITS) {
                number = 10 * number + (c - '0');
                digits++;
            } else if (c == '+' && digits == 0 && !plus) {
                plus = true;
            } else if (" .-()".indexOf(c) < 0) {
                return NO_PHONE;
            }
        }
        if (digits > PHONE_DIGITS) {
            return number / COUNTRY_CODE == 1 ? number - COUNTRY_CODE : NO_PHONE;
        }
        return digits == PHONE_DIGITS && !plus ? number : NO_PHONE;
    }

    /** ASCII digits, perhaps with spaces around them. */
    static int parseContestant(CharSequence typed) {
        int start = 0;
        int end = typed.length();
        while (start < end && isSpace(typed.charAt(start))) {
            start++;
        }
        while (start < end && isSpace(typed.charAt(end - 1))) {
            end--;
        }
        int number = 0;
        for (int i = start; i < end; i++) {
            char c = typed.charAt(i);
            number = 10 * number + (c - '0');
            if (!isDigit(c) || number > Rules.MAX_CONTESTANTS) {
                return NOBODY;
            }
        }
        return number;
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private static boolean isSpace(char c) {
        return !isDigit(c) && (Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\u0085');
    }
}
