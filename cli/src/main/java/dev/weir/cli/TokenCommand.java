package dev.weir.cli;

import dev.weir.engine.StoreLocation;
import dev.weir.gateway.TokenIssuer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code weir token}. */
@Command(name = "token", sortOptions = false, description = "Prints a token for a server that runs with --secure.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class TokenCommand implements Runnable {
    private static final Pattern LIFETIME = Pattern.compile("(\\d{1,9}) ?([smhd])");
    private static final Map<String, Long> SECONDS = Map.of("s", 1L, "m", 60L, "h", 3_600L, "d", 86_400L);

    @Option(names = "--data", paramLabel = "DIR|URL", description = "The server's --data, if it has one.")
    @Nullable
    String data;

    @Option(names = "--subject", paramLabel = "NAME", required = true, description = "Whom the token is for.")
    String subject;

    @Option(
            names = "--scope",
            paramLabel = "SCOPE",
            required = true,
            split = "[, ]+",
            splitSynopsisLabel = ",",
            description = "publish:STREAM, subscribe:STREAM, deploy or admin. STREAM may end in *. May be repeated.")
    List<String> scopes;

    @Option(names = "--lifetime", paramLabel = "TIME", description = "How long it is good: 90s, 15m, 12h or 30d (30d).")
    String lifetime = "30d";

    @Mixin
    HelpOption help = new HelpOption();

    @Spec
    CommandSpec spec;

    /** A store that is temporary or in a database has no directory, so its key is the user's. */
    static Path keyDirectory(@Nullable String data) {
        if (data != null && !data.startsWith("jdbc:")) {
            return Path.of(data);
        }
        return Path.of(Environment.get("HOME").orElse(System.getProperty("user.home")), ".weir");
    }

    @Override
    public void run() {
        Matcher time = LIFETIME.matcher(lifetime);
        if (!time.matches()) {
            throw new ParameterException(
                    spec.commandLine(), "--lifetime must be a time such as 90s, 15m, 12h or 30d, not " + lifetime);
        }
        if (data != null) {
            StoreLocation.parse(data); // It refuses what a server would.
        }
        long seconds = Long.parseLong(time.group(1)) * SECONDS.getOrDefault(time.group(2), 1L);
        TokenIssuer issuer = TokenIssuer.in(keyDirectory(data));
        boolean hadKey = Files.exists(issuer.keyFile());
        String token = issuer.issue(subject, Duration.ofSeconds(seconds), scopes.toArray(String[]::new));
        if (!hadKey) {
            Failures.say(spec.commandLine().getErr(), "Made a new key, " + issuer.keyFile() + ".");
        }
        spec.commandLine().getOut().println(token);
    }
}
