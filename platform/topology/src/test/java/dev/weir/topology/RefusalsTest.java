package dev.weir.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusalsTest {
    private static Bench bench;

    @BeforeAll
    static void open() {
        bench = Bench.inMemory();
        bench.deploy("{'id':'t','nodes':[{'id':'n','operator':'count','inputs':['s'],'state':{'count':5}}]}");
        bench.deploy("{'id':'other','nodes':[{'id':'taken','operator':'count','inputs':['n']}]}");
    }

    @AfterAll
    static void close() {
        bench.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'id':'a' 'operator':'count'}                              | line 1, column 30
            {'id':'a','operator':'cont'}                               | $.nodes[0].operator: there is no operator "cont"
            {'id':'a','operator':'count','colour':1}                   | $.nodes[0].colour: there is no such setting
            {'id':'a b','operator':'count'}                            | $.nodes[0].id: expected
            {'id':'a'}                                                 | $.nodes[0]: a node needs exactly one
            {'id':'a','operator':'sum'}                                | $.nodes[0].params.field: it is missing
            {'id':'a','operator':'count','params':{'window':'soon'}}   | $.nodes[0].params.window: expected a duration
            {'id':'a','operator':'count','heavy':true}                 | $.nodes[0].heavy: only a node without state
            {'id':'a','operator':'count','order':'key'}                | $.nodes[0].order: the topology names no "key"
            {'id':'taken','operator':'count'}                          | $.nodes[0].id: there is already a node
            {'id':'a','operator':'count','inputs':['a']}               | $.nodes[0].inputs[0]: the bindings form a cycle (a -> a)
            {'id':'n','operator':'count','inputs':['taken']}           | the bindings form a cycle
            {'id':'a','sensor':'simulated-light','inputs':['s']}       | is a producer
            {'id':'a','sensor':'simulated-light','every':0}            | $.nodes[0].every: expected a duration
            {'id':'a','replay':'x.csv'}                                | allowed no directory
            {'id':'a','operator':'count','inputs':['weir://localhost:1/s']} | has not allowed the host
            {'id':'a','operator':'join','inputs':['x','y','z']}        | $.nodes[0].inputs[2]: the inputs of "a" are left and right
            {'id':'a','sensor':'simulated-light'},{'id':'b','actuator':'simulated-switch','inputs':['a']} | expects the field "on", but "a" has only light, id
            {'id':'a','sensor':'simulated-light'},{'id':'b','operator':'sum','params':{'field':'id'},'inputs':['a']} | as number, but "a" has string
            {'id':'a','sensor':'simulated-light'},{'id':'b','storage':'ring','expects':{'light':{'concept':'mass'}},'inputs':['a']} | as mass, but "a" has illuminance
            {'id':'a','sensor':'simulated-light'},{'id':'b','storage':'ring','expects':{'light':{'unit':'kg'}},'inputs':['a']} | lx, which cannot be converted
            {'id':'a','sensor':'simulated-light'},{'id':'b','storage':'ring','expects':{'light':{'unit':'furlong'}},'inputs':['a']} | lx, which cannot be converted
            {'id':'a','operator':'union','unit':'u'},{'id':'b','operator':'union','unit':'v','inputs':['a']},{'id':'c','operator':'union','unit':'u','inputs':['b']} | each come before the other
            """)
    void aBadTopologyIsRefusedWithItsPlaceAndWhatRunsIsUntouched(String nodes, String message) {
        Object before = bench.platform.topologies();
        long count = (Long) bench.platform.state("n").get("count");

        assertThatThrownBy(() -> bench.deploy("{'id':'t','nodes':[" + nodes + "]}"))
                .isInstanceOf(TopologyException.class)
                .hasMessageContaining(message);

        bench.publish("s", "{}");
        assertThat(bench.platform.topologies()).isEqualTo(before);
        assertThat(bench.platform.state("n")).containsEntry("count", Math.max(5, count) + 1);
    }

    @Test
    void whatIsTooLargeOrTooDeepIsRefused() {
        Item large = Item.of(Instant.EPOCH, Map.of("text", "€".repeat(2_500_000)));

        assertThatThrownBy(() -> bench.deploy("[".repeat(100_000))).hasMessageContaining("nests more than 64");
        assertThatThrownBy(() -> bench.deploy(" ".repeat(2_000_001))).hasMessageContaining("at most 2,000,000");
        assertThatThrownBy(() -> bench.publish("s", List.of(large))).hasMessageContaining("more than 4 MB");
        assertThatThrownBy(() -> bench.publish("a\nb", "{}")).hasMessageContaining("printable");
        assertThatThrownBy(() -> bench.publish("n", "{}")).hasMessageContaining("output of a node");
    }
}
