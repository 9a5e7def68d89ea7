package dev.weir.assistedliving;

import static java.lang.String.format;
import static java.util.Locale.ROOT;

import java.util.StringJoiner;

/** The few shapes of a {@link Plot}. Text is written as it is, so it must be the plot's own. */
final class Canvas {
    private final StringJoiner body = new StringJoiner("\n");
    private final StringBuilder path = new StringBuilder();

    void rect(String style, double x, double y, double width, double height) {
        body.add(format(
                ROOT, "<rect class='%s' x='%.1f' y='%.1f' width='%.1f' height='%.1f'/>", style, x, y, width, height));
    }

    void line(String style, double x1, double y1, double x2, double y2) {
        body.add(format(ROOT, "<line class='%s' x1='%.1f' y1='%.1f' x2='%.1f' y2='%.1f'/>", style, x1, y1, x2, y2));
    }

    void dot(String style, double x, double y) {
        body.add(format(ROOT, "<circle class='%s' cx='%.1f' cy='%.1f' r='2'/>", style, x, y));
    }

    /** A triangle that points down at a place. */
    void marker(String style, double x, double y) {
        body.add(format(ROOT, "<path class='%s' d='M%.1f %.1f l-4 -8 h8 z'/>", style, x, y));
    }

    void text(String style, double x, double y, String text) {
        body.add(format(ROOT, "<text class='%s' x='%.1f' y='%.1f'>%s</text>", style, x, y, text));
    }

    void pathTo(double x, double y, boolean joined) {
        path.append(joined ? 'L' : 'M')
                .append(Math.round(x * 10) / 10.0)
                .append(' ')
                .append(Math.round(y * 10) / 10.0);
    }

    void endPath(String style) {
        if (!path.isEmpty()) {
            body.add("<path class='" + style + "' d='" + path + "'/>");
            path.setLength(0);
        }
    }

    String toSvg(int width, int height, String style) {
        return format(ROOT, """
                <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" viewBox="0 0 %1$d %2$d" role="img">
                <title>Glucose, with episodes, silences and alerts</title>
                <style>
                %3$s</style>
                <rect class='page' width='%1$d' height='%2$d'/>
                %4$s
                </svg>
                """, width, height, style, body);
    }
}
