package dev.weir.leaderboard;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BallotTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "7090000012",
                "(709) 000-0012",
                "709.000.0012",
                "17090000012",
                " +1 709 000 0012",
                "(+1)7090000012"
            })
    void punctuationAndACountryCodeDoNotChangeAPhone(String typed) {
        assertThat(Ballot.parsePhone(typed)).isEqualTo(7_090_000_012L);
    }

    @Test
    void aPhoneMayStartWithZeroOrOne() {
        assertThat(Ballot.parsePhone("0000000000")).isZero();
        assertThat(Ballot.parsePhone("1090000012")).isEqualTo(1_090_000_012L);
        assertThat(Ballot.parsePhone("10000000012")).isEqualTo(12);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "709000001",
                "27090000012",
                "07090000012",
                "+7090000012",
                "+1709000001",
                "++17090000012",
                "1+7090000012",
                "117090000012",
                "7090000012\t",
                "709000001٢",
                "7090000012.0",
                "18446744080799551628"
            })
    void anythingElseIsNoPhone(String typed) {
        assertThat(Ballot.parsePhone(typed)).isEqualTo(Ballot.NO_PHONE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"7", " 7\t", "\u00a07\u0085", "000000000000000000000007"})
    void spacesAndLeadingZerosDoNotChangeAContestant(String typed) {
        assertThat(Ballot.parseContestant(typed)).isEqualTo(7);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "+7", "-7", "7.0", "1 2", "٧", "seven", "4294967303", "18446744073709551623"})
    void anythingElseIsNobody(String typed) {
        assertThat(Ballot.parseContestant(typed)).isEqualTo(Ballot.NOBODY);
    }
}
