package dev.weir.host.shared;

import static org.awaitility.Awaitility.await;

import dev.weir.codec.ByteSink;
import dev.weir.core.common.EngineSettings;
import dev.weir.core.routing.Mailboxes.Box;
import dev.weir.core.routing.Mailboxes.Mail;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class RequestSenderTest {
    @Test
    void anInstanceThatOnlyListensSaysWhatItHasCollectedSoThatTheLeaderNeedNotKeepIt() {
        List<Envelope> sent = new CopyOnWriteArrayList<>();
        RequestSender sender = new RequestSender(new EngineSettings(), new byte[0], null, null);
        sender.sendTo(sent::add);
        sender.start();
        try {
            await().until(() -> !sent.isEmpty());
            ByteSink answers = new ByteSink();
            while (answers.size() < 100_000) {
                Notice.CODEC.write(Notice.Room.PLENTY, answers);
            }
            sender.requests.receive(sender.requests.sender(), new Mail(new Box(1, 0, 1), 0, answers.toByteArray()));
            await().until(() -> sent.stream().anyMatch(envelope -> envelope.collected() == 1));
        } finally {
            sender.stop();
        }
    }
}
