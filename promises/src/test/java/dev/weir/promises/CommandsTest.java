package dev.weir.promises;

import dev.weir.cli.Usage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CommandsTest {
    private static final Pattern FLAG = Pattern.compile("(?m)^(?: {2}-\\w, | {6})(--[\\w\\[\\]-]+)(=?)");
    private static final Pattern COMMAND = Pattern.compile("(?m)^ {2}([a-z][\\w-]*)");

    @Test
    void theCommandsAndTheirFlagsAreThosePromised() throws IOException {
        Listing.compare("commands", commands(List.of()));
    }

    private static List<String> commands(List<String> words) {
        String name = Stream.concat(Stream.of("weir"), words.stream()).collect(Collectors.joining(" "));
        String[] help = Usage.of(words).split("(?m)^Commands:$", 2);
        List<String> lines = new ArrayList<>(List.of(name));
        FLAG.matcher(help[0]).results().forEach(flag -> lines.add(name + " " + flag.group(1) + flag.group(2)));
        for (String command : COMMAND.matcher(help.length > 1 ? help[1] : "")
                .results()
                .map(MatchResult::group)
                .toList()) {
            lines.addAll(commands(
                    Stream.concat(words.stream(), Stream.of(command.strip())).toList()));
        }
        return lines;
    }
}
