package dev.weir.checker;

import static dev.weir.checker.Script.diamond;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

class DrawingTest {
    private static Document draw(Script script) throws Exception {
        byte[] svg = script.check(Checker.Option.SVG).svg().orElseThrow().getBytes(StandardCharsets.UTF_8);
        return DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(new ByteArrayInputStream(svg));
    }

    private static List<Element> styled(Document picture, String style) {
        NodeList all = picture.getElementsByTagName("*");
        return IntStream.range(0, all.getLength())
                .mapToObj(i -> (Element) all.item(i))
                .filter(element -> element.getAttribute("class").contains(style))
                .toList();
    }

    @Test
    void compositesAreLanesUnitsAreBoxesAndBothOrdersAreArrows() throws Exception {
        Document picture = draw(diamond("batch")
                .admit("1", "a")
                .admit("2", "a")
                .commit("1", "a b")
                .commit("2", "a")
                .commit("1", "b"));
        assertThat(styled(picture, "lane")).hasSize(2);
        assertThat(styled(picture, "commit")).hasSize(3);
        assertThat(styled(picture, "unit-order")).as("one, and the legend's").hasSize(2);
        assertThat(styled(picture, "batch-order")).as("one, and the legend's").hasSize(2);
    }

    @Test
    void aLargeHistoryIsDrawnAroundItsViolation() throws Exception {
        Script script = diamond("batch");
        IntStream.range(0, 1000).forEach(id -> script.admit("n" + id, "a").commit("n" + id, id == 700 ? "a d" : "a"));
        Document picture = draw(script);
        assertThat(styled(picture, "lane")).hasSize(5);
        assertThat(styled(picture, "commit witness"))
                .singleElement()
                .satisfies(
                        box -> assertThat(box.getParentNode().getTextContent()).contains("n700"));
    }

    @Test
    void namesStayText() throws Exception {
        Document picture = draw(diamond("none").admit("<script>&\\u0000", "a").commit("<script>&\\u0000", "b"));
        assertThat(picture.getElementsByTagName("script").getLength()).isZero();
        assertThat(styled(picture, "name").get(0).getTextContent()).isEqualTo("<script>&\\u0000");
    }
}
