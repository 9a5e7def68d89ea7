package dev.weir.scripts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.topology.json.Json;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DisplTest {
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            (list (+ 1 2 3) (- 4) (- 9 2 3) (* 2 2.5) (/ 7 2) (% -7 3) (quotient 7 2)) => [6,-4,4,5.0,3.5,-1,3]
            (list (pow 2 10) (pow 2 -1) (abs -3) (min 3 1 2) (max (list 1 4.5))) => [1024,0.5,3,1,4.5]
            (list (floor -1.5) (ceil 1.2) (round 2.5) (round -2.5) (sqrt 9) (exp 0)) => [-2,2,3,-3,3.0,1.0]
            (str (+ 9223372036854775807 1) " " (abs -9223372036854775808)) => "9223372036854775808 9223372036854775808"
            (% (+ 5 (* 7 9223372036854775807)) 32) => 30
            (list (= 1 1.0) (!= "a" "b") (< "a" "b") (>= 2 3) (= (list 1 (list)) (list 1.0 (list)))) => [true,true,true,false,true]
            (list (and 1 null (fail "no")) (or false 0) (not null) (nonnull false) (type "")) => [null,0,true,true,"string"]
            (cond ((> 1 2) "a") ((> 2 1) "b" "c") (else "d")) => "c"
            ((define s 0) (for 0 to 4 (increment s i)) s) => 6
            ((define s (list)) (for 0 to 2 (for j 5 to 9 (if (= j 6) (continue)) (if (= j 8) (break)) (push s (+ i j)))) s) => [5,7,6,8]
            ((define n 1) (while (< n 100) (set n (* n 3))) (decrement n) n) => 242
            ((define a (list 1)) (push a 2) (define b a) (push a 3) (set b 0 9) (list a b)) => [[1,2,3],[9,2]]
            ((define a (list 1)) (push a 2) (for x in a (push a x)) (push a a) a) => [1,2,1,2,[1,2,1,2]]
            ((define a (list 1)) (push a 2) (get a (begin (set a 0 7) 0))) => 1
            ((define t (table "a" 1 2 3)) (set t "c" 4) (remove t "a") (list t (keys t) (get t "z" 0))) => [{"2":3,"c":4},["2","c"],0]
            ((define b (bitword 4 false)) (set b 1 true) (list b (get b 1) (size b))) => ["0100",true,4]
            ((define item (item 5 "a" 1)) (set item "b" 2) (list item (timestamp item) (now))) => [{"a":1,"b":2},5,1000]
            (list (sort (list 3 1.5 2)) (reverse (concat (list 1) (list 2))) (slice (list 1 2 3) 1)) => [[1.5,2,3],[2,1],[2,3]]
            (list (join (split "a,b," ",") "-") (upper (trim " é ")) (slice "hello" 1 3) (contains "abc" "bc")) => ["a-b-","É","el",true]
            (list (number " 12 ") (number "1e2") (number "x") (indexOf (list 4 5) 5) (size "a\\n;")) => [12,100.0,null,1,3]
            (list (murmur3 32 1 "hello") (murmur3 128 2 "hello")) => [[613153351],[-3758069500696749310,6565844092913065241]]
            """)
    void formsGiveTheirValues(String form, String value) throws Exception {
        assertThat(Rig.displ("init: (define it " + form + ") (write (item 0 \"v\" it))").sent)
                .containsExactly("node {\"v\":" + value + "}");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            work: (wirte 1) => line 1, column 7: there is no function "wirte". Did you mean "write"?
            init: (define total 0) work: (set totl 1) => column 35: "totl" is not defined here. Did you mean "total"?
            init: (define n 0) work: (define n 1) => column 34: "n" is a global.
            work: (if true (define x 1)) x => column 30: "x" is not defined here.
            finalise: (now) => column 1: there is no section "finalise:"
            work: work: => column 7: the script already has
            (now) => column 1: a script begins with
            work: (now)) => column 12: this ")" closes nothing.
            work: (str "abc) => column 12: the string is not closed
            work: (str “a”) => straight double quotes
            work: (break) => column 7: (break) is not inside a loop.
            work: (pow 2) => column 7: (pow) is given 1 argument, but is written (pow base exponent).
            work: (+ 1 (/ 1 0)) => column 12: in (/), division by zero.
            work: (+ 1 "2") => column 7: in (+), expected a number but found the string "2".
            work: (sqrt -1) => not a finite number
            work: (get (getNextItem "in") "tmep") => the item has no field "tmep". Did you mean "temp"?
            work: (while true 1) => column 7: in (while), the script ran past its limit of 10,000,000 steps.
            work: (define s "x") (while true (set s (str s s))) => at most 1,000,000 elements
            work: (define s (list 1)) (while true (set s (concat s s))) => at most 1,000,000 elements
            work: (define n 2) (while true (set n (* n n))) => at most 1,000 bits
            work: (while true (write (item 0))) => at most 10,000 items
            init: (define g 0) work: (for 0 to 50 (set g (list g g))) => column 15: the global "g" cannot be kept: the script ran past
            init: (define g 0) work: (for 0 to 9999 (set g (list g))) => nests more than 64 deep
            """)
    void aMistakeIsToldWithItsPlace(String code, String message) {
        assertThatThrownBy(() -> Rig.displ(code).feed("{\"temp\":1}")).hasMessageContaining(message);
    }

    @Test
    void aMissingBracketIsBlamedOnTheFormThatTheIndentationLeavesOpen() {
        String block = """
                work:
                  (if true
                      ((define a 1)
                       (for 0 to 3
                           (increment a)
                          )
                       (write (item 0 "a" a))
                  )
                """;
        assertThatThrownBy(() -> Rig.displ(block))
                .hasMessageContainingAll("$.code: line 3, column 7: the block", "\"(if\" at line 2, column 3");
        String call = "work:\r\n  (if true (\r\n    (str (+ 1 2)\r\n    (now)\r\n  ))\r\nfinalize:";
        assertThatThrownBy(() -> Rig.displ(call)).hasMessageContaining("line 3, column 5: the \"(str\"");
    }

    @Test
    void aScriptPastItsLimitsIsRefused() {
        assertThatThrownBy(() -> Rig.displ("work:" + "(".repeat(100_000))).hasMessageContaining("nest at most 100");
        assertThatThrownBy(() -> Rig.displ(" ".repeat(1_000_001))).hasMessageContaining("1,000,000 characters");
    }

    @Test
    void anItemIsTakenOnceAndOnlyFromItsOwnInput() throws Exception {
        Rig rig = Rig.displ("""
                \uFEFFwork:
                  (write (input) (item 0 "a" (getNewItems "a") "again" (getNextItem "a") "b" (getNextItem "b")))
                  (return)
                  (fail "too far")""");
        assertThat(rig.feed("a", "{\"n\":1}").feed("b", "{\"n\":2}").sent)
                .containsExactly(
                        "a {\"a\":[{\"n\":1}],\"again\":null,\"b\":null}",
                        "b {\"a\":[],\"again\":null,\"b\":{\"n\":2}}");
        assertThat(rig.operator.isStateless()).isTrue();
    }

    @Test
    void everyKindOfGlobalComesBackFromTheStateAsShown() throws Exception {
        String code = """
                init: (define g null)
                work: (define all (list (bitword 3 true) (pow 3 99) (item 4 "$" 1) (table "$" (bitword 1 false)) 2.0 null))
                      (write (item 0 "same" (= g all)))
                      (set g all)
                finalize: (write (get g 2))""";
        Rig first = Rig.displ(code).feed("{}");
        Rig second = Rig.displ(code);
        second.operator.restore(second.state, Json.parseObject(first.shown()));
        second.feed("{}").operator.finish(second);
        assertThat(first.sent).containsExactly("node {\"same\":false}");
        assertThat(second.sent).containsExactly("node {\"same\":true}", "node {\"$\":1}");
        assertThatThrownBy(() -> second.operator.restore(second.state, Map.of("G", 1)))
                .hasMessageContaining("Did you mean \"g\"?");
    }
}
