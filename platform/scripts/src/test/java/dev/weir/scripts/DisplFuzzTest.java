package dev.weir.scripts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.topology.TopologyException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;

/** Whatever the text, it runs or is told its place. {@code -Dweir.fuzz=N} tries N scripts of each kind. */
class DisplFuzzTest {
    private static final int SCRIPTS = Integer.getInteger("weir.fuzz", 1_500);
    private static final String CHARACTERS = "()()\"\\;: \n\r\t-.e09#é\uD83D\uDE00\uFEFF\0";
    private static final List<String> ATOMS = words(
            "0 1 2 -1 3 32 128 0.5 -0.0 1e308 9223372036854775807"
                    + " -9223372036854775808 99999999999999999999 1000000 true false null \"\" \"a\" \"$\" \"in\" n n n xs xs t b it");
    private static final List<String> SHAPES =
            List.of(("+ _ _,- _,- _ _,* _ _ _,/ _ _,% _ _,quotient _ _,pow _ _,abs _,"
                            + "min _,max _ _,sum _,floor _,round _,log _,bitXor _ _,= _ _,< _ _,not _,type _,str _ _,join _ _,"
                            + "split _ _,upper _,number _,murmur3 128 _ _,murmur3 _ _ _,list _ _,list,table _ _,bitword _ true,"
                            + "get _ _,get _ _ _,size _,contains _ _,indexOf _ _,keys _,slice _ _,slice _ _ _,concat _ _,"
                            + "reverse _,sort _,getNextItem,getNewItems _,timestamp _,item _ _ _,item 0 \"a\" _,write _,"
                            + "write _ _,define x _,set n _,set xs _,set xs _ _,set t _ _,set b _ _,set it _ _,push xs _,"
                            + "remove xs _,remove t _,increment n _,if _ _ _,cond ((not _) _) (else _),and _ _,or _ _,begin _ _,"
                            + "for 0 to _ _,for j _ to _ _ (continue),for x in _ _ (break),while _ _,return,fail _")
                    .split(",", -1));

    private final Random random = new Random(Long.getLong("weir.seed", 1));

    @Test
    void aWellFormedScriptRunsOrFaultsAtAPlace() throws Exception {
        int ran = 0;
        for (int tried = 0; tried < SCRIPTS; tried++) {
            ran += runs(script()) ? 1 : 0;
        }
        assertThat(ran).isBetween(SCRIPTS / 20, SCRIPTS - SCRIPTS / 20);
    }

    @Test
    void aDamagedScriptRunsOrFaultsAtAPlace() throws Exception {
        int ran = 0;
        for (int tried = 0; tried < SCRIPTS; tried++) {
            StringBuilder text = new StringBuilder(script());
            for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
                int at = random.nextInt(text.length());
                String added = String.valueOf(CHARACTERS.charAt(random.nextInt(CHARACTERS.length())));
                text.replace(at, at + random.nextInt(3), random.nextBoolean() ? added : "");
            }
            ran += runs(text.toString()) ? 1 : 0;
        }
        assertThat(ran).isBetween(1, SCRIPTS / 2);
    }

    private static boolean runs(String code) throws Exception {
        try (Rig rig = new Rig("displ", code, Map.of("steps", 20_000))) {
            rig.feed("{\"a\":[1,{\"$\":2}]}").feed("{}").shown();
            return true;
        } catch (ScriptFault | TopologyException | IllegalArgumentException fault) {
            assertThat(fault.getMessage()).as(code).containsPattern("^(\\$\\.code: )?line \\d+, column \\d+: ");
            return false;
        } catch (RuntimeException escaped) {
            throw new AssertionError(code, escaped);
        }
    }

    private String script() {
        return "init: (define n 1) (define xs (list 1 2)) (define t (table)) (define b (bitword 4 false))\n"
                + "work: (define it (getNextItem))\n  " + form(1 + random.nextInt(4));
    }

    private String form(int depth) {
        if (depth == 0 || random.nextInt(4) == 0) {
            return ATOMS.get(random.nextInt(ATOMS.size()));
        }
        StringJoiner form = new StringJoiner(random.nextInt(4) == 0 ? "\n   " : " ", "(", ")");
        for (String word : words(SHAPES.get(random.nextInt(SHAPES.size())))) {
            form.add(word.contains("_") ? word.replace("_", form(depth - 1)) : word);
        }
        return form.toString();
    }

    private static List<String> words(String text) {
        return List.of(text.split(" ", -1));
    }
}
